# A program as it was built for 0.1.0: from that header, and linked with a stand-in for that library, whose
# symbols had no versions. It then runs with today's library. The stand-in's functions all crash.
file(READ 0.1.0/muslin/muslin.h header)
string(REGEX MATCHALL "\nMUSLIN_API [^;]*" functions "${header}")
list(JOIN functions " { __builtin_trap(); }" bodies)
file(CONFIGURE OUTPUT stand_in.c CONTENT "#include <muslin/muslin.h>${bodies} { __builtin_trap(); }\n")

add_library(first_release SHARED ${CMAKE_CURRENT_BINARY_DIR}/stand_in.c)
set_target_properties(first_release PROPERTIES OUTPUT_NAME muslin SOVERSION 0)
target_include_directories(first_release PUBLIC 0.1.0)
target_compile_options(first_release PRIVATE -Wno-unused-parameter)

add_executable(first_release_client first_release_client.c)
set_target_properties(first_release_client PROPERTIES C_STANDARD 99 SKIP_BUILD_RPATH ON)
target_link_libraries(first_release_client PRIVATE first_release)
add_test(NAME Abi.ProgramBuiltForTheFirstReleaseRuns
         COMMAND ${CMAKE_COMMAND} -E env LD_LIBRARY_PATH=$<TARGET_FILE_DIR:muslin_shared>
                 $<TARGET_FILE:first_release_client>)
set_tests_properties(Abi.ProgramBuiltForTheFirstReleaseRuns PROPERTIES LABELS quick)
