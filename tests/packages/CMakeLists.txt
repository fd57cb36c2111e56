# tools/scripts/test-packages runs the example against each package. Here it is compiled, and so linted.
add_executable(hanger_example ${PROJECT_SOURCE_DIR}/capi/examples/hanger.c)
set_target_properties(hanger_example PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(hanger_example PRIVATE muslin::muslin)
