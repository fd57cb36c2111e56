add_executable(runs_test bad_input_test.cpp released_test.cpp resume_test.cpp samples_test.cpp torn_folder_test.cpp)
target_link_libraries(runs_test PRIVATE muslin_io_objects muslin_tools GTest::gtest_main)
target_compile_definitions(runs_test PRIVATE MUSLIN_COMMAND="$<TARGET_FILE:muslin_command>"
                                             MUSLIN_DATA="${PROJECT_SOURCE_DIR}/data"
                                             MUSLIN_RELEASED="${PROJECT_SOURCE_DIR}/tests/released")
add_dependencies(runs_test muslin_command)
gtest_discover_tests(runs_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER -Full*
                     PROPERTIES LABELS quick TIMEOUT 300)
gtest_discover_tests(runs_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER Full* PROPERTIES LABELS full)
