# libmuslin, shared (muslin::muslin) and static (muslin::static), from one set of objects.
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Threads REQUIRED)

file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS src/*.cpp capi/*.cpp)
add_library(muslin_objects OBJECT ${host_sources})
target_include_directories(muslin_objects PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(muslin_objects PRIVATE MUSLIN_VERSION_TEXT="${PROJECT_VERSION}")
target_link_libraries(muslin_objects PUBLIC Eigen3::Eigen)

add_library(muslin_shared SHARED $<TARGET_OBJECTS:muslin_objects>)
add_library(muslin_static STATIC $<TARGET_OBJECTS:muslin_objects>)
foreach(library muslin_shared muslin_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME muslin)
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR}/include)
endforeach()
add_library(muslin::muslin ALIAS muslin_shared)
add_library(muslin::static ALIAS muslin_static)
