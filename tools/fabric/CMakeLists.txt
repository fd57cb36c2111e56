# `muslin fabric`: presets, fabrics from measurements, and the cantilever and drape tests.
find_package(cxxopts 3 REQUIRED)

file(GLOB fabric_sources CONFIGURE_DEPENDS *.cpp)
add_library(muslin_fabric_tool STATIC ${fabric_sources})
target_link_libraries(muslin_fabric_tool PUBLIC muslin_tools PRIVATE cxxopts::cxxopts)
target_compile_definitions(muslin_fabric_tool PRIVATE CXXOPTS_NO_REGEX)
