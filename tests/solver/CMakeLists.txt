muslin_add_judge(solver_support support/clearance.cpp support/energy.cpp support/mesh.cpp support/sweep.cpp
                 support/world.cpp worlds/workshop.cpp)
target_link_libraries(solver_support PUBLIC $<TARGET_OBJECTS:surface_judge> Threads::Threads)
add_dependencies(solver_support surface_judge)

add_executable(
  solver_tests
  body_contact_test.cpp changes_test.cpp contact_test.cpp determinism_test.cpp dynamics_test.cpp fabric_test.cpp garment_test.cpp
  gripper_test.cpp hanger_test.cpp hysteresis_test.cpp input_test.cpp kernel_forces_test.cpp kernel_geometry_test.cpp
  layers_test.cpp loads_test.cpp locking_test.cpp motion_test.cpp pace_test.cpp passive_test.cpp shapes_test.cpp solvers_test.cpp terms_test.cpp
  throw_test.cpp trouble_test.cpp world_test.cpp)
target_link_libraries(solver_tests PRIVATE solver_support muslin::muslin)

add_executable(worlds_tests worlds/batch_test.cpp worlds/bodies_alone_test.cpp worlds/exchange_test.cpp
                            worlds/far_bodies_test.cpp worlds/orders_test.cpp worlds/sleep_test.cpp
                            worlds/snapshot_test.cpp worlds/tearing_test.cpp)
target_link_libraries(worlds_tests PRIVATE solver_support muslin::muslin)
target_compile_definitions(worlds_tests PRIVATE MUSLIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
if(MUSLIN_HAS_CUDA)
  target_sources(worlds_tests PRIVATE worlds/graph_test.cpp worlds/stream_test.cpp worlds/teams_test.cpp)
  target_link_libraries(worlds_tests PRIVATE CUDA::cudart)

  # It stands in for some of the CUDA runtime's functions, so the library has to find them in the program.
  add_executable(machines_tests machines_test.cpp)
  target_link_libraries(machines_tests PRIVATE solver_support muslin::muslin CUDA::cudart ${CMAKE_DL_LIBS})
  set_target_properties(machines_tests PROPERTIES ENABLE_EXPORTS ON)
  set(cuda_programs machines)
endif()

# The static library, because the shared one exports only the C interface.
add_executable(memory_tests memory_test.cpp)
target_link_libraries(memory_tests PRIVATE solver_support muslin::static)
add_executable(fields_tests fields_test.cpp)
target_link_libraries(fields_tests PRIVATE muslin::static Eigen3::Eigen GTest::gtest_main)
target_include_directories(fields_tests PRIVATE ${PROJECT_SOURCE_DIR})

# A test's name starts with its tier; see support/suite.h. Discovery cannot pass on a list of labels, so a
# script sets them afterwards.
foreach(program solver worlds memory fields ${cuda_programs})
  gtest_discover_tests(${program}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       TEST_LIST ${program}_test_names)
endforeach()
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/labels.cmake)

# -Wpadded refuses any padding in the header's structs. A field added in the padding at a struct's end would
# not change its struct_size.
foreach(linkage shared static)
  add_executable(c_client_${linkage} c_client.c)
  set_target_properties(c_client_${linkage} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  target_compile_options(c_client_${linkage} PRIVATE -pedantic-errors -Werror=padded)
  target_link_libraries(c_client_${linkage} PRIVATE muslin_${linkage})
  add_test(NAME Abi.C99ClientRuns/${linkage} COMMAND c_client_${linkage})
  set_tests_properties(Abi.C99ClientRuns/${linkage} PROPERTIES LABELS quick)
endforeach()

function(muslin_add_symbol_test name script)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} ${ARGN} -P ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES LABELS quick)
endfunction()

muslin_add_symbol_test(Abi.ExportsMatchTheHeader exports_test.cmake -DLIBRARY=$<TARGET_FILE:muslin_shared>
                       -DHEADER=${PROJECT_SOURCE_DIR}/include/muslin/muslin.h)
foreach(set avx2 avx512)
  if(TARGET muslin_${set})
    muslin_add_symbol_test(Abi.SharesNoCodeWithOtherInstructionSets/${set} instruction_set_test.cmake
                           -DOBJECT=$<TARGET_OBJECTS:muslin_${set}> -DNAMESPACE=${set})
  endif()
endforeach()
