// From a file's polygons to triangles that the library accepts.
#pragma once

#include "src/io/meshes/mesh_file.h"

namespace muslin::io {

/// Welds split vertices, cuts polygons into triangles, and drops repeated and collapsed ones, with a warning
/// for each kind of repair. Throws InputError, naming `file`, for a
/// position that is no coordinate or if no triangle is left.
MeshFile repair_mesh(Polygons polygons, const std::string& file, const MeshOptions& options,
                     Warnings& warnings);

}  // namespace muslin::io
