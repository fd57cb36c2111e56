add_executable(measure_tests garment_test.cpp sheet_test.cpp)
target_include_directories(measure_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(measure_tests PRIVATE muslin::muslin GTest::gtest_main)
gtest_discover_tests(measure_tests PROPERTIES LABELS quick)
