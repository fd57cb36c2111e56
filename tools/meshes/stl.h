#pragma once

#include "tools/meshes/limits.h"
#include "tools/meshes/polygons.h"

namespace muslin::tools {

/// Some binary files also start with "solid", so this goes by the count that follows the header.
bool is_binary_stl(std::string_view bytes);

/// STL has no vertex numbers, so they count in the order in which the triangles first reach them. Throws
/// InputError, naming `file`.
Polygons parse_stl(std::string_view content, const std::string& file, const MeshLimits& limits);

}  // namespace muslin::tools
