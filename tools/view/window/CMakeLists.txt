# The window of `muslin view`, which the command loads on demand.
set(MUSLIN_VIEWER AUTO CACHE STRING "Build the viewer's window: ON, OFF, or AUTO (when GLFW and Dear ImGui are found)")
set_property(CACHE MUSLIN_VIEWER PROPERTY STRINGS AUTO ON OFF)
if(NOT MUSLIN_VIEWER)
  return()
endif()

find_package(glfw3 3.3 QUIET)
find_path(GL_INCLUDE_DIR GL/glcorearb.h)
find_path(IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
find_path(IMGUI_BACKENDS_DIR imgui_impl_glfw.h PATH_SUFFIXES imgui imgui/backends)
find_library(IMGUI_LIBRARY imgui)
if(NOT (glfw3_FOUND AND GL_INCLUDE_DIR AND IMGUI_INCLUDE_DIR AND IMGUI_BACKENDS_DIR AND IMGUI_LIBRARY))
  if(NOT MUSLIN_VIEWER STREQUAL "AUTO")
    message(FATAL_ERROR "MUSLIN_VIEWER needs GLFW and Dear ImGui: apt-get install libglfw3-dev libimgui-dev")
  endif()
  message(STATUS "Muslin viewer: OFF, for want of libglfw3-dev or libimgui-dev")
  return()
endif()

add_library(muslin_window MODULE glfw_window.cpp panel.cpp)
target_include_directories(muslin_window PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(muslin_window SYSTEM PRIVATE ${GL_INCLUDE_DIR} ${IMGUI_INCLUDE_DIR} ${IMGUI_BACKENDS_DIR})
target_link_libraries(muslin_window PRIVATE Eigen3::Eigen ${IMGUI_LIBRARY} ${STB_LIBRARY} glfw ${CMAKE_DL_LIBS})
# Debian's static Dear ImGui can go into a module only if its symbols stay hidden there.
target_link_options(muslin_window PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(muslin_window PROPERTIES PREFIX "" OUTPUT_NAME muslin-window
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(muslin_command muslin_window)
