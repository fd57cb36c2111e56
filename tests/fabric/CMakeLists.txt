add_executable(fabric_tests command_test.cpp conversion_test.cpp simulated_test.cpp)
target_link_libraries(fabric_tests PRIVATE muslin_fabric_tool GTest::gtest_main)
gtest_discover_tests(fabric_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER -Full*
                     PROPERTIES LABELS quick TIMEOUT 300)
gtest_discover_tests(fabric_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER Full*
                     PROPERTIES LABELS full TIMEOUT 900)
