# Runs at install time. Copies the shared libraries that Muslin was linked with into its private folder.
cmake_policy(VERSION 3.22)

# Left to the machine: the C and C++ runtimes, and whatever has to match its drivers or is loaded by them.
set(muslin_system_libraries
    "^ld-linux" "^lib(c|m|mvec|dl|rt|pthread|util|resolv|gcc_s|stdc\\+\\+|z|[almt]san|ubsan)\\.so"
    "^lib(cuda|vulkan|gbm|glapi|OSMesa|OpenGL|EGL|GL|GLX|GLdispatch|GLES[^.]*)\\.so"
    "^lib(nvidia|drm|X11|xcb|wayland)")

# Installs the licence that came with a library: Debian's copyright file, or the CUDA toolkit's agreement.
function(muslin_install_license library name destination)
  cmake_path(GET library PARENT_PATH folder)
  set(candidates "")
  if(name STREQUAL "libcudart")
    file(GLOB candidates ${folder}/../EULA.txt ${folder}/../../../EULA.txt
         ${folder}/../dist-info/nvidia_cuda_runtime*/licenses/*)
  endif()
  cmake_path(GET library FILENAME file)
  execute_process(COMMAND dpkg-query --search */${file} OUTPUT_VARIABLE owner ERROR_QUIET)
  if(owner MATCHES "^([^:, ]+)[:,]")
    list(APPEND candidates /usr/share/doc/${CMAKE_MATCH_1}/copyright)
  endif()
  foreach(license IN LISTS candidates)
    if(EXISTS ${license})
      file(REAL_PATH ${license} license)
      file(INSTALL ${license} DESTINATION ${destination} RENAME ${name}.txt)
      set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(STATUS "Found no licence for ${library}; add it if you pass this installation on")
endfunction()

function(muslin_bundle)
  cmake_parse_arguments("" "" "LIBRARY;CUDA_RUNTIME;DESTINATION;LICENSES" "PROGRAMS;MODULES" ${ARGN})
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
  cmake_path(ABSOLUTE_PATH _DESTINATION BASE_DIRECTORY "${prefix}")
  cmake_path(ABSOLUTE_PATH _LICENSES BASE_DIRECTORY "${prefix}")
  if(_CUDA_RUNTIME) # The static library that LIBRARY was linked with.
    muslin_install_license(${_CUDA_RUNTIME} libcudart ${_LICENSES})
    set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} PARENT_SCOPE)
  endif()
  if(NOT MUSLIN_BUNDLE STREQUAL "ALL")
    return()
  endif()
  if(_PROGRAMS)
    list(PREPEND _PROGRAMS EXECUTABLES)
  endif()
  file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${_LIBRARY} ${_MODULES} ${_PROGRAMS} RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^lib(muslin|muslin_io|cudart)\\.so" ${muslin_system_libraries})
  foreach(library IN LISTS libraries)
    # A plain file under the name that the loader asks for, since a wheel can hold no links.
    cmake_path(GET library FILENAME soname)
    cmake_path(GET library STEM name)
    file(REAL_PATH ${library} file)
    file(INSTALL ${file} DESTINATION ${_DESTINATION} RENAME ${soname})
    muslin_install_license(${file} ${name} ${_LICENSES})
  endforeach()
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} PARENT_SCOPE)
endfunction()
