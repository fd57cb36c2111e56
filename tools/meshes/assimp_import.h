#pragma once

#include "tools/meshes/polygons.h"

namespace muslin::tools {

/// The faces of a screened file in Assimp's `format`, with its vertices in their order. Throws InputError,
/// naming `file`.
Polygons import_with_assimp(std::string_view content, const char* format, const std::string& file);

}  // namespace muslin::tools
