# The programs behind tools/scripts/check-gpu and pack-gpu. They reach CUDA through the C header alone.
add_library(muslin_gpu_workloads OBJECT ../hanger_scene.cpp player.cpp workload.cpp)
target_include_directories(muslin_gpu_workloads PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(muslin_gpu_workloads PUBLIC muslin::muslin)

foreach(program probe timing)
  add_executable(muslin_gpu_${program} ${program}.cpp)
  target_link_libraries(muslin_gpu_${program} PRIVATE muslin_gpu_workloads)
endforeach()
