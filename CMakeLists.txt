cmake_minimum_required(VERSION 3.22)

include(cmake/Version.cmake)
project(muslin VERSION ${MUSLIN_VERSION} LANGUAGES C CXX)

set(MUSLIN_CUDA AUTO CACHE STRING "Build the CUDA backend: ON, OFF, or AUTO (when nvcc is found)")
set_property(CACHE MUSLIN_CUDA PROPERTY STRINGS AUTO ON OFF)
set(MUSLIN_INSTRUCTION_SETS "baseline;avx2;avx512" CACHE STRING "On x86-64, the CPU kernels to build")
option(MUSLIN_TOOLS "Build the muslin command" ${PROJECT_IS_TOP_LEVEL})
option(MUSLIN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MUSLIN_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(MUSLIN_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Compilers.cmake)
include(cmake/Library.cmake)

if(MUSLIN_TOOLS)
  add_subdirectory(tools)
endif()
if(MUSLIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(MUSLIN_BENCHMARKS)
  add_subdirectory(bench)
endif()

include(cmake/Unity.cmake)
