# Every test carries the label `quick` or `full`. Those that need a CUDA device also carry `cuda`, and skip
# themselves without one.
find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(generators)
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/solver/CMakeLists.txt)
  add_subdirectory(solver)
endif()
if(MUSLIN_TOOLS)
  add_subdirectory(tools)
endif()
