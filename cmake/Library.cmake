# libmuslin, shared (muslin::muslin) and static (muslin::static), from one set of objects.
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Threads REQUIRED)
find_package(xsimd REQUIRED)

# Host geometry. Whatever links this target gets its own copy of the objects, since libmuslin does not export them.
file(GLOB geometry_sources CONFIGURE_DEPENDS src/geometry/*.cpp)
add_library(muslin_geometry OBJECT ${geometry_sources})
target_include_directories(muslin_geometry PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(muslin_geometry PUBLIC Eigen3::Eigen)

file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS src/*.cpp capi/*.cpp)
list(REMOVE_ITEM host_sources ${geometry_sources})
file(GLOB_RECURSE file_sources src/io/*.cpp src/support/*.cpp capi/io/*.cpp) # see IoLibrary.cmake
list(REMOVE_ITEM host_sources ${file_sources})
add_library(muslin_objects OBJECT ${host_sources} kernels/cpu/cpu_backend.cpp kernels/cpu/host.cpp
                                  kernels/cpu/thread_pool.cpp)
target_compile_definitions(muslin_objects PRIVATE MUSLIN_VERSION_TEXT="${PROJECT_VERSION}")
target_link_libraries(muslin_objects PUBLIC muslin_geometry)
set(library_objects $<TARGET_OBJECTS:muslin_objects> $<TARGET_OBJECTS:muslin_geometry>)
set(library_dependencies Threads::Threads)

# The CPU step program, once for each instruction set. It is optimised in every build type: left
# out of line, a library function compiled for AVX could be shared with callers that have none.
set(MUSLIN_KERNEL_OPTIONS -O3 CACHE STRING "Compiler options for the CPU kernels")
# Left to itself, GCC keeps structs of packs in memory, copies them in halves that stall the next load, and
# leaves the loop over a one-ring out of line. A sweep then takes nearly twice as long.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(kernel_tuning --param=sra-max-scalarization-size-Ospeed=2048 --param=max-inline-insns-single=4000
                    --param=large-function-growth=1000 --param=inline-unit-growth=400
                    --param=large-stack-frame-growth=10000)
  set(has_move_width $<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,12>)
else()
  set(has_move_width 0)
endif()
function(muslin_add_instruction_set name)
  add_library(muslin_${name} OBJECT kernels/cpu/step_entry.cpp)
  target_include_directories(muslin_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(muslin_${name} PRIVATE MUSLIN_TARGET=${name})
  target_compile_options(muslin_${name} PRIVATE ${MUSLIN_KERNEL_OPTIONS} -fno-math-errno ${kernel_tuning} ${ARGN})
  target_link_libraries(muslin_${name} PRIVATE xsimd)
  set(library_objects ${library_objects} $<TARGET_OBJECTS:muslin_${name}> PARENT_SCOPE)
endfunction()

if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(MUSLIN_INSTRUCTION_SETS baseline)
endif()
set(flags_baseline "")
set(flags_avx2 -mavx2 "$<${has_move_width}:-mmove-max=256>" "$<${has_move_width}:-mstore-max=256>")
# GCC 12 warns of the undefined operands in its own AVX-512 intrinsics.
set(flags_avx512 -mavx512f -mavx512dq -mavx512vl "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>"
                 "$<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized>"
                 "$<${has_move_width}:-mmove-max=512>" "$<${has_move_width}:-mstore-max=512>")
foreach(set IN LISTS MUSLIN_INSTRUCTION_SETS)
  if(NOT DEFINED flags_${set})
    message(FATAL_ERROR "MUSLIN_INSTRUCTION_SETS may hold baseline, avx2 and avx512, not ${set}")
  endif()
  muslin_add_instruction_set(${set} ${flags_${set}})
  string(TOUPPER ${set} upper)
  set_property(SOURCE kernels/cpu/cpu_backend.cpp APPEND PROPERTY COMPILE_DEFINITIONS MUSLIN_HAS_${upper})
endforeach()

if(MUSLIN_HAS_CUDA)
  add_library(muslin_cuda OBJECT kernels/cuda/cuda_backend.cpp kernels/cuda/device.cpp kernels/cuda/step_launcher.cpp
                                  kernels/cuda/exchange_kernels.cu kernels/cuda/step_kernel.cu)
  target_include_directories(muslin_cuda PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(muslin_cuda PRIVATE CUDA::cudart)
  list(APPEND library_objects $<TARGET_OBJECTS:muslin_cuda>)
  list(APPEND library_dependencies CUDA::cudart)
else()
  target_sources(muslin_objects PRIVATE kernels/cuda/absent.cpp)
endif()

add_library(muslin_shared SHARED ${library_objects})
add_library(muslin_static STATIC ${library_objects})
foreach(library muslin_shared muslin_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME muslin LINKER_LANGUAGE CXX)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE ${library_dependencies})
endforeach()
set_target_properties(muslin_shared PROPERTIES SOVERSION 0 LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map)
if(NOT SKBUILD) # A wheel can hold no links, so there the file itself is libmuslin.so.0.
  set_target_properties(muslin_shared PROPERTIES VERSION ${PROJECT_VERSION})
endif()
target_link_options(muslin_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
add_library(muslin::muslin ALIAS muslin_shared)
add_library(muslin::static ALIAS muslin_static)
