muslin_add_judge(surface_judge proximity.cpp surface.cpp)
add_executable(generator_tests hanger_test.cpp input_test.cpp landmark_test.cpp sheet_test.cpp tshirt_test.cpp
                               tshirt_style_test.cpp)
target_link_libraries(generator_tests PRIVATE surface_judge muslin::muslin)
gtest_discover_tests(generator_tests PROPERTIES LABELS quick)
