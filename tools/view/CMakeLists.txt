# `muslin view`, but for its window.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(muslin_view STATIC ${sources})
target_link_libraries(muslin_view PUBLIC muslin_tools PRIVATE ${CMAKE_DL_LIBS})

add_subdirectory(window)
