# The benchmarks reach the solver through the C header alone, as an embedding simulator does.
find_package(benchmark REQUIRED)

add_executable(muslin_bench hanger_scene.cpp main.cpp models.cpp waits.cpp)
target_include_directories(muslin_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(muslin_bench PRIVATE muslin::muslin benchmark::benchmark)

add_executable(muslin_batch_bench batch_bench.cpp hanger_scene.cpp)
target_include_directories(muslin_batch_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(muslin_batch_bench PRIVATE muslin::muslin)

add_subdirectory(gpu)
