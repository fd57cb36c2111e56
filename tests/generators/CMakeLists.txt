add_executable(generator_tests surface.cpp proximity.cpp hanger_test.cpp input_test.cpp landmark_test.cpp
                               sheet_test.cpp tshirt_test.cpp tshirt_style_test.cpp)
target_include_directories(generator_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(generator_tests PRIVATE muslin::muslin Eigen3::Eigen GTest::gtest_main)
gtest_discover_tests(generator_tests PROPERTIES LABELS quick)
