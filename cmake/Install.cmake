# What `cmake --install` puts where. Every path from one installed file to another is relative.
# The component muslin_runtime is what a wheel holds; muslin_development is the rest.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(MUSLIN_BUNDLE ALL CACHE STRING "The libraries that are installed along: ALL, CUDA (its runtime) or NONE")
set_property(CACHE MUSLIN_BUNDLE PROPERTY STRINGS ALL CUDA NONE)
if(NOT MUSLIN_BUNDLE MATCHES "^(ALL|CUDA|NONE)$")
  message(FATAL_ERROR "MUSLIN_BUNDLE may be ALL, CUDA or NONE, not ${MUSLIN_BUNDLE}")
endif()

set(bundle_folder ${CMAKE_INSTALL_LIBDIR}/muslin)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/muslin)
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/muslin)

# A process loads one library for each soname, so a bundled libcudart.so would also be given to libraries that
# need a newer one. The installed library therefore holds the runtime itself, and exports none of it. The one in
# the build folder keeps the shared runtime, which emulators replace.
set(installed_library muslin_shared)
set(static_cuda_runtime "")
if(MUSLIN_HAS_CUDA AND NOT MUSLIN_BUNDLE STREQUAL "NONE")
  set(installed_library muslin_self_contained)
  set(static_cuda_runtime $<TARGET_FILE:CUDA::cudart_static>)
  add_library(muslin_self_contained SHARED)
  foreach(property SOURCES OUTPUT_NAME VERSION SOVERSION LINKER_LANGUAGE LINK_OPTIONS LINK_DEPENDS
                   INTERFACE_INCLUDE_DIRECTORIES)
    get_property(value TARGET muslin_shared PROPERTY ${property})
    set_property(TARGET muslin_self_contained PROPERTY ${property} ${value})
  endforeach()
  get_target_property(dependencies muslin_shared LINK_LIBRARIES)
  list(TRANSFORM dependencies REPLACE "^CUDA::cudart$" CUDA::cudart_static)
  target_link_libraries(muslin_self_contained PRIVATE ${dependencies})
  set_target_properties(muslin_self_contained PROPERTIES CUDA_RUNTIME_LIBRARY None
                                                         LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/self-contained)
endif()

set_target_properties(${installed_library} PROPERTIES EXPORT_NAME muslin INSTALL_RPATH $ORIGIN/muslin)
install(TARGETS ${installed_library} EXPORT muslin
        LIBRARY COMPONENT muslin_runtime NAMELINK_COMPONENT muslin_development
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

set(io_library "")
set(module_files "")
if(TARGET muslin_io)
  set(io_library muslin_io)
  set(module_files $<TARGET_FILE:muslin_io>)
  set_target_properties(muslin_io PROPERTIES EXPORT_NAME io INSTALL_RPATH "$ORIGIN;$ORIGIN/muslin")
  target_link_libraries(muslin_io INTERFACE $<INSTALL_INTERFACE:${installed_library}>)
  install(TARGETS muslin_io EXPORT muslin LIBRARY COMPONENT muslin_runtime NAMELINK_COMPONENT muslin_development)
endif()

set(programs "")
if(MUSLIN_TOOLS)
  set(programs muslin_command)
  file(RELATIVE_PATH bin_to_data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/muslin)
  target_compile_definitions(muslin_command PRIVATE MUSLIN_DATA_FROM_COMMAND="${bin_to_data}")
endif()
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(program_files "")
foreach(program IN LISTS programs)
  set_target_properties(${program} PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib};$ORIGIN/${bin_to_lib}/muslin")
  # Unlike DT_RUNPATH, DT_RPATH also serves the libraries that bundled ones need, so those can stay unedited.
  target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
  install(TARGETS ${program} COMPONENT muslin_runtime)
  list(APPEND program_files $<TARGET_FILE:${program}>)
endforeach()

add_custom_target(muslin_installed)
add_dependencies(muslin_installed ${installed_library} ${io_library} ${programs})

if(TARGET muslin_window)
  install(TARGETS muslin_window DESTINATION ${bundle_folder} COMPONENT muslin_runtime)
  list(APPEND module_files $<TARGET_FILE:muslin_window>)
endif()

install(DIRECTORY data/ DESTINATION ${CMAKE_INSTALL_DATADIR}/muslin COMPONENT muslin_runtime)
install(FILES LICENSE DESTINATION ${doc_folder} COMPONENT muslin_runtime)
# Some of these are compiled in.
foreach(package IN LISTS debian_packages)
  file(REAL_PATH /usr/share/doc/${package}/copyright license)
  install(FILES ${license} DESTINATION ${doc_folder}/licenses RENAME ${package}.txt COMPONENT muslin_runtime OPTIONAL)
endforeach()
install(CODE "
  if(NOT DEFINED MUSLIN_BUNDLE)
    set(MUSLIN_BUNDLE ${MUSLIN_BUNDLE})
  endif()
  set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])
  include([[${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake]])
  muslin_bundle(LIBRARY [[$<TARGET_FILE:${installed_library}>]] CUDA_RUNTIME [[${static_cuda_runtime}]]
                PROGRAMS [[${program_files}]] MODULES [[${module_files}]]
                DESTINATION [[${bundle_folder}]] LICENSES [[${doc_folder}/licenses]])"
        COMPONENT muslin_runtime)

file(RELATIVE_PATH pkgconfig_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH prefix_to_lib ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
string(REGEX REPLACE "/$" "" pkgconfig_to_prefix ${pkgconfig_to_prefix})
configure_file(cmake/muslin.pc.in muslin.pc @ONLY)
write_basic_package_version_file(muslin-config-version.cmake COMPATIBILITY SameMajorVersion)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME muslin_development)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT muslin NAMESPACE muslin:: FILE muslin-targets.cmake DESTINATION ${package_folder})
install(FILES cmake/muslin-config.cmake ${PROJECT_BINARY_DIR}/muslin-config-version.cmake
        DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/muslin.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
if(TARGET muslin_io)
  configure_file(cmake/muslin-io.pc.in muslin-io.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/muslin-io.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
install(FILES README.md DESTINATION ${doc_folder})
install(DIRECTORY docs capi/examples DESTINATION ${doc_folder})
