# What `muslin export` and `muslin render` write.
find_package(TinyGLTF REQUIRED)

file(READ usd_writer.py usd_writer)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS usd_writer.py)
configure_file(usd_writer.h.in usd_writer.h @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(muslin_export STATIC ${sources})
target_include_directories(muslin_export PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(muslin_export PUBLIC muslin_tools PRIVATE TinyGLTF::TinyGLTF)
