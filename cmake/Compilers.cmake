# Languages and the flags that every target shares.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# Without fused multiply-adds, every instruction set and the GPU round alike and give the same bits.
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-ffp-contract=off>")
if(MUSLIN_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:C,CXX>:-Werror>)
endif()

set(MUSLIN_HAS_CUDA OFF)
if(MUSLIN_CUDA STREQUAL "AUTO")
  find_program(MUSLIN_NVCC nvcc HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES bin)
  if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
    set(MUSLIN_HAS_CUDA ON)
  elseif(MUSLIN_NVCC)
    execute_process(COMMAND ${MUSLIN_NVCC} --version OUTPUT_VARIABLE nvcc_banner)
    if(nvcc_banner MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 GREATER_EQUAL 12)
      set(CMAKE_CUDA_COMPILER ${MUSLIN_NVCC})
      set(MUSLIN_HAS_CUDA ON)
    else()
      message(WARNING "The CUDA backend needs CUDA 12 or newer; building without it")
    endif()
  endif()
elseif(MUSLIN_CUDA)
  set(MUSLIN_HAS_CUDA ON)
endif()

if(MUSLIN_HAS_CUDA)
  set(architectures_given ${CMAKE_CUDA_ARCHITECTURES} $ENV{CUDAARCHS})
  enable_language(CUDA)
  if(NOT architectures_given)
    set(MUSLIN_NVCC_DEFAULT_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}" CACHE INTERNAL "")
  endif()
  if(NOT architectures_given OR
     (NOT PROJECT_IS_TOP_LEVEL AND CMAKE_CUDA_ARCHITECTURES STREQUAL "${MUSLIN_NVCC_DEFAULT_ARCHITECTURES}"))
    # Machine code for Turing to Blackwell, and PTX for whatever comes next (and for emulators).
    set(architectures 75-real 80-real 89-real)
    if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.2) # Earlier assemblers crash on the step kernel.
      list(APPEND architectures 90-real 90-virtual) # Its PTX has the barrier of thread-block clusters.
    endif()
    if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
      list(APPEND architectures 100-real 120-real)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES ${architectures} 80-virtual)
    if(PROJECT_IS_TOP_LEVEL) # Otherwise the cache is the parent project's.
      set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES} CACHE STRING "GPU architectures" FORCE)
    endif()
  endif()
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
  set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
  if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION) # CMake knows this flag only from 3.25.2 on
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  endif()
  set(CMAKE_CUDA_STANDARD 20)
  # Line tables serve profilers and compute-sanitizer. They are large and name the sources, so they are compressed.
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;-ftz=true;-lineinfo;-Xfatbin=-compress-all>")
  find_package(CUDAToolkit REQUIRED)
endif()
message(STATUS "Muslin CUDA backend: ${MUSLIN_HAS_CUDA}")
