// From a file's polygons to triangles that the solver accepts.
#pragma once

#include "src/geometry/polygons.h"

namespace muslin {

using TriangleGroups = std::map<std::string, std::vector<uint32_t>>;

struct RepairedMesh {
  Mesh mesh;              ///< It may have no triangles left.
  TriangleGroups groups;  ///< The triangles of each group that has any.
  FaultCount repeated, collapsed, slits_closed, without_uv;
};

/// Cuts polygons into triangles, drops repeated and collapsed ones, and closes the slits that this leaves.
/// The flat coordinates are dropped if any face lacks them. `unit` is that of the positions [m], which are
/// moved into the result.
RepairedMesh repair(PolygonMesh& polygons, double unit);

}  // namespace muslin
