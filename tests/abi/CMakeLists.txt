# A program as it was built for 0.2.0: from that header, and linked with a stand-in that has that library's
# symbol versions. It then runs with today's library. The stand-in's functions all crash.
file(READ 0.2.0/muslin/muslin.h header)
string(REGEX MATCHALL "\nMUSLIN_API [^;]*" functions "${header}")
list(JOIN functions " { __builtin_trap(); }" bodies)
file(CONFIGURE OUTPUT stand_in.c CONTENT "#include <muslin/muslin.h>${bodies} { __builtin_trap(); }\n")

add_library(released_library SHARED ${CMAKE_CURRENT_BINARY_DIR}/stand_in.c)
set_target_properties(released_library PROPERTIES OUTPUT_NAME muslin SOVERSION 0)
target_include_directories(released_library PUBLIC 0.2.0)
target_compile_options(released_library PRIVATE -Wno-unused-parameter)
target_link_options(released_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/0.2.0/exports.map)

add_executable(released_client released_client.c)
set_target_properties(released_client PROPERTIES C_STANDARD 99 SKIP_BUILD_RPATH ON)
target_link_libraries(released_client PRIVATE released_library)
add_test(NAME Abi.ProgramBuiltForAReleaseRuns
         COMMAND ${CMAKE_COMMAND} -E env LD_LIBRARY_PATH=$<TARGET_FILE_DIR:muslin_shared>
                 $<TARGET_FILE:released_client>)
set_tests_properties(Abi.ProgramBuiltForAReleaseRuns PROPERTIES LABELS quick)
