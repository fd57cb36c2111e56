#pragma once

#include <filesystem>
#include <optional>

#include "tools/meshes/limits.h"
#include "tools/meshes/polygons.h"

namespace muslin::tools {

/// The meshes of a glTF or GLB file's scene, each where its node puts it, or only those at or under a node or
/// of a mesh named `wanted`. Vertices count through nodes depth first, and through their primitives. Buffers
/// in other files are looked for from `folder`, and refused without one. Throws InputError, naming `file`.
Polygons parse_gltf(std::string_view content, const std::string& file,
                    const std::optional<std::filesystem::path>& folder, const std::string& wanted,
                    const MeshLimits& limits, Warnings& warnings);

}  // namespace muslin::tools
