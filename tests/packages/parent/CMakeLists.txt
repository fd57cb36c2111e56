# A C project that takes Muslin in through FetchContent. tools/scripts/test-packages builds it.
cmake_minimum_required(VERSION 3.22)
project(parent LANGUAGES C)

# Built in a folder `build` of its own sources, Muslin has the checkout's relative paths, so ccache knows it.
if(LIKE_THE_CHECKOUT)
  set(sources ${PROJECT_BINARY_DIR}/muslin)
  set(layout SOURCE_DIR ${sources} BINARY_DIR ${sources}/build PATCH_COMMAND ${CMAKE_COMMAND} -E make_directory build)
endif()

function(describe_settings out)
  get_directory_property(text COMPILE_OPTIONS)
  foreach(name BUILD_TYPE C_FLAGS CXX_STANDARD INSTALL_LIBDIR POSITION_INDEPENDENT_CODE)
    string(APPEND text " ${name}=${CMAKE_${name}}")
  endforeach()
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

describe_settings(before)
include(FetchContent)
FetchContent_Declare(muslin GIT_REPOSITORY ${MUSLIN_URL} GIT_TAG main ${layout})
FetchContent_MakeAvailable(muslin)
describe_settings(after)

if(NOT before STREQUAL after)
  message(FATAL_ERROR "Muslin changed this project's settings from\n${before}\nto\n${after}")
endif()
get_directory_property(extras DIRECTORY ${muslin_SOURCE_DIR} SUBDIRECTORIES)
if(extras)
  message(FATAL_ERROR "Muslin builds more than its library: ${extras}")
endif()

add_executable(hanger ${muslin_SOURCE_DIR}/capi/examples/hanger.c)
target_link_libraries(hanger PRIVATE muslin::muslin)
set_target_properties(hanger PROPERTIES EXPORT_COMPILE_COMMANDS ON UNITY_BUILD OFF)
