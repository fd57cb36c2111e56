// From a file's polygons to triangles that the library accepts.
#pragma once

#include "tools/formats/mesh_file.h"

namespace muslin::tools {

/// Welds split vertices, cuts polygons into triangles, and drops repeated and collapsed ones, with a warning
/// for each kind of repair. `unit` is that of the positions [m]. Throws InputError, naming `file`, for a
/// position that is no coordinate or if no triangle is left.
MeshFile triangulate(Polygons polygons, const std::string& file, double unit, const MeshOptions& options,
                     Warnings& warnings);

}  // namespace muslin::tools
