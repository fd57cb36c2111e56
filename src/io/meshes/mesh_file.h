#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "src/geometry/repair.h"
#include "src/geometry/weld.h"
#include "src/io/meshes/limits.h"
#include "src/io/meshes/polygons.h"

namespace muslin::io {

/// What the user says about a mesh file. It wins over what the file says.
struct MeshOptions {
  std::optional<double> unit;  ///< [m]
  std::optional<muslin_up_axis> up;
  std::string prim;                    ///< Which mesh of a USD or glTF file; may be empty.
  bool weld = true;                    ///< Whether vertices that lie in one place become one.
  std::vector<VertexPair> stitched{};  ///< These stay apart, as they are to be stitched instead.
  MeshLimits limits{};
};

/// A mesh in its file's own unit and axes.
struct MeshFile {
  Mesh mesh;
  TriangleGroups groups;
  /// For each vertex, the one that triangles use in its place. Empty if nothing was welded.
  std::vector<uint32_t> welded_to;
  std::string prim;  ///< See Polygons.
  MeshFrame frame;
};

/// Reads an OBJ, glTF, PLY, STL or USD file: every vertex in the file's order, and the faces as triangles.
/// Each kind of repair gives a warning. Texture coordinates are kept if every face has them. Throws
/// InputError.
MeshFile read_mesh_file(const std::filesystem::path& path, const MeshOptions& options, Warnings& warnings);

/// The first half of read_mesh_file: the faces before any repair.
Polygons read_polygons(const std::filesystem::path& path, const MeshOptions& options, Warnings& warnings);

/// As read_mesh_file for all but USD, from a file's bytes, with no file opened. The extension of `name` picks
/// the format. Any bytes give a mesh or an InputError, so this is also the entry point for fuzzers, which can
/// lower the options' limits.
MeshFile read_mesh_content(std::string_view content, const std::string& name, const MeshOptions& options,
                           Warnings& warnings);

/// How many vertices are on no triangle, nor welded to one that is, and the first of them.
FaultCount find_unused_vertices(const MeshFile& file);

/// Welds split vertices, cuts polygons into triangles, and drops repeated and collapsed ones, with a warning
/// for each kind of repair. Throws InputError, naming `file`, for a
/// position that is no coordinate or if no triangle is left.
MeshFile repair_mesh(Polygons polygons, const std::string& file, const MeshOptions& options,
                     Warnings& warnings);

}  // namespace muslin::io
