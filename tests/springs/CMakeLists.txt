add_executable(springs_tests bits_test.cpp contact_test.cpp holding_test.cpp integrator_test.cpp models.cpp
                             reference_test.cpp springs_test.cpp wind_test.cpp)
target_link_libraries(springs_tests PRIVATE solver_support muslin::muslin)

# ../solver/labels.cmake gives them their labels.
gtest_discover_tests(springs_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                     TEST_LIST springs_test_names)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/../solver/labels.cmake)
