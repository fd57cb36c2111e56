# libFuzzer targets, which tools/scripts/fuzz runs. Every build compiles them, and MUSLIN_FUZZERS links them.
# Without that, the target quick_fuzzers has Clang make them from the libraries as they are.
set(samples ${PROJECT_SOURCE_DIR}/tests/schema/samples)
add_library(fuzz_caller OBJECT caller.cpp)
target_include_directories(fuzz_caller PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_caller PUBLIC muslin::muslin)
add_custom_target(quick_fuzzers)

function(muslin_add_fuzzer name library)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name}_fuzzer.cpp)
  if(MUSLIN_FUZZERS)
    add_executable(${name}_fuzzer ${source})
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name}_fuzzer OBJECT ${source})
    add_custom_command(OUTPUT ${name}_fuzzer.o DEPENDS ${source} $<TARGET_OBJECTS:${name}_fuzzer> VERBATIM
      COMMAND clang++ -std=c++20 -O1 -fPIC -fsanitize=fuzzer-no-link -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/include
              "-isystem$<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>"
              -DMUSLIN_SAMPLES="${samples}" -c ${source} -o ${name}_fuzzer.o)
    add_executable(quick_${name}_fuzzer EXCLUDE_FROM_ALL ${name}_fuzzer.o)
    set_target_properties(quick_${name}_fuzzer PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(quick_${name}_fuzzer PRIVATE ${library} ${MUSLIN_LIBFUZZER})
    add_dependencies(quick_fuzzers quick_${name}_fuzzer)
  endif()
  target_link_libraries(${name}_fuzzer PRIVATE ${library})
  target_compile_definitions(${name}_fuzzer PRIVATE MUSLIN_SAMPLES="${samples}")
endfunction()

muslin_add_fuzzer(calls fuzz_caller)
muslin_add_fuzzer(snapshot fuzz_caller)
if(TARGET muslin_io)
  muslin_add_fuzzer(meshes muslin_io_objects)
  muslin_add_fuzzer(scenes muslin_io_objects)
endif()
