add_executable(tools_test formats_test.cpp scene_test.cpp command_test.cpp garment_test.cpp hands_test.cpp
               measure_test.cpp usd_test.cpp)
target_link_libraries(tools_test PRIVATE muslin_io_objects muslin_tools GTest::gtest_main)
target_compile_definitions(tools_test PRIVATE MUSLIN_COMMAND="$<TARGET_FILE:muslin_command>")
add_dependencies(tools_test muslin_command)
gtest_discover_tests(tools_test DISCOVERY_MODE PRE_TEST PROPERTIES LABELS quick TIMEOUT 300)

add_executable(task_tests tasks_test.cpp)
target_link_libraries(task_tests PRIVATE muslin_io_objects muslin_tools GTest::gtest_main)
target_compile_definitions(task_tests PRIVATE MUSLIN_DATA="${PROJECT_SOURCE_DIR}/data")
gtest_discover_tests(task_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER Quick*
                     PROPERTIES LABELS quick TIMEOUT 300)
gtest_discover_tests(task_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER Full*
                     PROPERTIES LABELS full TIMEOUT 1800)
