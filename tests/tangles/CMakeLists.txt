add_executable(tangle_tests brute_force.cpp scenes.cpp find_crossings_test.cpp untangle_test.cpp)
target_include_directories(tangle_tests PRIVATE ${PROJECT_SOURCE_DIR})
# The static library, because the shared one exports only the C interface.
target_link_libraries(tangle_tests PRIVATE muslin::static Eigen3::Eigen GTest::gtest_main)
gtest_discover_tests(tangle_tests PROPERTIES LABELS quick)
