# Every test carries the label `quick` or `full`. Those that need a CUDA device also carry `cuda`, and skip
# themselves without one.
find_package(GTest REQUIRED)
include(GoogleTest)

# For the tests' own geometry, which judges meshes and steps by brute force. Sanitizers would slow it fifty times.
function(muslin_add_judge name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${name} PRIVATE -O2 -fno-sanitize=all)
  target_link_libraries(${name} PUBLIC Eigen3::Eigen GTest::gtest_main)
endfunction()

add_subdirectory(abi)
add_subdirectory(fuzz)
add_subdirectory(generators)
add_subdirectory(tangles)
add_subdirectory(measure)
add_subdirectory(packages)
add_subdirectory(solver)
add_subdirectory(springs)
if(MUSLIN_TOOLS)
  add_subdirectory(fabric)
  add_subdirectory(meshes)
  add_subdirectory(runs)
  add_subdirectory(schema)
  add_subdirectory(tools)
  add_subdirectory(view)
endif()
