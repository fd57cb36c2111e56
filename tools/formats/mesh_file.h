#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "tools/common/diagnostics.h"
#include "tools/common/mesh.h"

namespace muslin::tools {

enum class UpAxis { kY, kZ };

/// What the user says about a mesh file. It wins over what the file says.
struct MeshOptions {
  std::optional<double> unit;  ///< [m]
  std::optional<UpAxis> up;
  std::string prim;  ///< Which mesh of a USD file; empty if it has only one.
};

/// The triangles of each OBJ group, object and material, or of each USD GeomSubset.
using TriangleGroups = std::map<std::string, std::vector<uint32_t>>;

/// A mesh in its file's own unit and axes.
struct MeshFile {
  Mesh mesh;
  TriangleGroups groups;
  std::string prim;            ///< Its path in a USD file.
  std::optional<double> unit;  ///< [m], if the user or else the file states it.
  std::optional<UpAxis> up;    ///< Likewise.
  double format_unit = 1;      ///< [m]. What the file's format assumes where nothing is stated.
  UpAxis format_up = UpAxis::kZ;

  [[nodiscard]] double metres() const { return unit.value_or(format_unit); }
};

/// Reads an OBJ or USD file: every vertex in the file's order, and the faces as triangles. Repeated and
/// collapsed faces are dropped with a warning. Texture coordinates are kept if every face has them.
/// Throws InputError.
MeshFile read_mesh_file(const std::filesystem::path& path, const MeshOptions& options, Warnings& warnings);

/// The mesh in metres with Z up. Its texture coordinates stay as they are.
Mesh to_scene_axes(const MeshFile& file);

}  // namespace muslin::tools
