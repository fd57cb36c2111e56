# The muslin command. All but its entry point is a library, so that the tests can link it.
find_package(nlohmann_json 3.10 REQUIRED)
find_package(tinyobjloader REQUIRED)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS common/*.cpp formats/*.cpp render/*.cpp run/*.cpp scene/*.cpp)
add_library(muslin_tools STATIC ${sources})
target_include_directories(muslin_tools PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(muslin_tools SYSTEM PUBLIC ${STB_INCLUDE_DIR})
target_link_libraries(muslin_tools
  PUBLIC muslin::muslin nlohmann_json::nlohmann_json ${STB_LIBRARY}
  PRIVATE tinyobjloader::tinyobjloader_double)

find_package(cxxopts 3 REQUIRED)
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(muslin_command ${command_sources})
target_link_libraries(muslin_command PRIVATE muslin_tools cxxopts::cxxopts)
# Without <regex>, cxxopts compiles faster.
target_compile_definitions(muslin_command PRIVATE CXXOPTS_NO_REGEX)
set_target_properties(muslin_command PROPERTIES OUTPUT_NAME muslin RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
