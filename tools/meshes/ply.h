#pragma once

#include "tools/meshes/limits.h"
#include "tools/meshes/polygons.h"

namespace muslin::tools {

bool is_binary_ply(std::string_view bytes);

/// Throws InputError, naming `file` and the line or element.
Polygons parse_ply(std::string_view content, const std::string& file, const MeshLimits& limits);

}  // namespace muslin::tools
