# Every test carries the label `quick` or `full`. Those that need a CUDA device also carry `cuda`, and skip
# themselves without one.
find_package(GTest REQUIRED)
include(GoogleTest)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/generators/CMakeLists.txt)
  add_subdirectory(generators)
endif()
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/solver/CMakeLists.txt)
  add_subdirectory(solver)
endif()
if(MUSLIN_TOOLS AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/tools/CMakeLists.txt)
  add_subdirectory(tools)
endif()
