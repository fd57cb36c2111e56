#pragma once

#include <filesystem>
#include <optional>

#include "tools/common/diagnostics.h"
#include "tools/common/mesh.h"

namespace muslin::tools {

/// A mesh in its file's own unit and axes.
struct MeshFile {
  Mesh mesh;
  std::optional<double> unit;  ///< [m], if the caller or else the file states it.
};

/// Reads every vertex in the file's order, and the faces as triangles. Repeated and collapsed faces are
/// dropped with a warning. Texture coordinates are kept if every face has them. Throws InputError.
MeshFile read_obj(const std::filesystem::path& path, Warnings& warnings, std::optional<double> unit = {});

}  // namespace muslin::tools
