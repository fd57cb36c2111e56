# Every test carries the label `quick` or `full`. Those that need a CUDA device also carry `cuda`, and skip
# themselves without one.
find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(abi)
add_subdirectory(generators)
add_subdirectory(tangles)
add_subdirectory(measure)
add_subdirectory(packages)
add_subdirectory(solver)
if(MUSLIN_TOOLS)
  add_subdirectory(fabric)
  add_subdirectory(meshes)
  add_subdirectory(runs)
  add_subdirectory(schema)
  add_subdirectory(tools)
  add_subdirectory(view)
endif()
