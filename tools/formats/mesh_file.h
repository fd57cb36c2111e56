#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "tools/meshes/limits.h"
#include "tools/meshes/weld.h"

namespace muslin::tools {

enum class UpAxis { kY, kZ };

/// What the user says about a mesh file. It wins over what the file says.
struct MeshOptions {
  std::optional<double> unit;  ///< [m]
  std::optional<UpAxis> up;
  std::string prim;                    ///< Which mesh of a USD or glTF file; may be empty.
  bool weld = true;                    ///< Whether vertices that lie in one place become one.
  std::vector<VertexPair> stitched{};  ///< These stay apart, as they are to be stitched instead.
  MeshLimits limits{};
};

/// The triangles of each OBJ group, object and material, glTF node, mesh and material, or USD GeomSubset.
using TriangleGroups = std::map<std::string, std::vector<uint32_t>>;

/// A mesh in its file's own unit and axes.
struct MeshFile {
  Mesh mesh;
  TriangleGroups groups;
  /// For each vertex, the one that triangles use in its place. Empty if nothing was welded.
  std::vector<uint32_t> welded_to;
  FaultCount stray_lines;      ///< Of an OBJ file.
  std::string prim;            ///< Its path in a USD file, or the name that chose it in a glTF file.
  std::optional<double> unit;  ///< [m], if the user or else the file states it.
  std::optional<UpAxis> up;    ///< Likewise.
  double format_unit = 1;      ///< [m]. What the file's format assumes where nothing is stated.
  UpAxis format_up = UpAxis::kZ;

  [[nodiscard]] double metres() const { return unit.value_or(format_unit); }
};

/// Reads an OBJ, glTF, PLY, STL or USD file: every vertex in the file's order, and the faces as triangles.
/// Each kind of repair gives a warning. Texture coordinates are kept if every face has them. Throws
/// InputError.
MeshFile read_mesh_file(const std::filesystem::path& path, const MeshOptions& options, Warnings& warnings);

/// The same for all but USD, from a file's bytes, with no file opened. The extension of `name` picks the
/// format. Any bytes give a mesh or an InputError, so this is also the entry point for fuzzers, which can
/// lower the options' limits.
MeshFile read_mesh_content(std::string_view content, const std::filesystem::path& name,
                           const MeshOptions& options, Warnings& warnings);

/// How many vertices are on no triangle, nor welded to one that is, and the first of them.
FaultCount find_unused_vertices(const MeshFile& file);

/// The mesh in metres with Z up. Its texture coordinates stay as they are.
Mesh to_scene_axes(const MeshFile& file);

}  // namespace muslin::tools
