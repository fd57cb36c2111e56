muslin_add_judge(tangle_judge brute_force.cpp)
add_executable(tangle_tests scenes.cpp find_crossings_test.cpp geometry_test.cpp untangle_test.cpp)
# The static library, because the shared one exports only the C interface.
target_link_libraries(tangle_tests PRIVATE tangle_judge muslin::static)
gtest_discover_tests(tangle_tests PROPERTIES LABELS quick)
