# libmuslin_io as an embedding program sees it.
add_executable(io_test interface_test.cpp)
target_include_directories(io_test PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(io_test PRIVATE muslin::io GTest::gtest_main)
gtest_discover_tests(io_test DISCOVERY_MODE PRE_TEST PROPERTIES LABELS quick TIMEOUT 300)

# The manual's example is also the C client. It exits with a failure unless every call succeeds.
add_executable(play_example ${PROJECT_SOURCE_DIR}/capi/examples/play.c)
set_target_properties(play_example PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(play_example PRIVATE -pedantic-errors -Werror=padded)
target_link_libraries(play_example PRIVATE muslin::io)
add_test(NAME Abi.C99ClientRuns/io
         COMMAND play_example ${PROJECT_SOURCE_DIR}/tests/released/0.2.0/scene.json ${CMAKE_CURRENT_BINARY_DIR}/run)
set_tests_properties(Abi.C99ClientRuns/io PROPERTIES LABELS quick PASS_REGULAR_EXPRESSION "^3 frames of 12 vertices")

add_test(NAME Abi.IoExportsMatchTheHeader
         COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:muslin_io>
                 -DHEADER=${PROJECT_SOURCE_DIR}/include/muslin/io.h -P ${PROJECT_SOURCE_DIR}/tests/solver/exports_test.cmake)
set_tests_properties(Abi.IoExportsMatchTheHeader PROPERTIES LABELS quick)
