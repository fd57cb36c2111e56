// Exporters split a vertex wherever texture, normal or material changes. Welding joins the copies again.
#pragma once

#include "src/geometry/polygons.h"

namespace muslin {

/// Makes the faces use only the first of each set of vertices that lie in one place. Vertices that no face
/// uses are left alone, and so is a set that has both of a pair in `stitched`. Returns the vertex that stands
/// for each one.
std::vector<uint32_t> weld(PolygonMesh& polygons, std::span<const VertexPair> stitched = {});

/// Removes the vertices that no face uses, and keeps the order of the others.
void drop_unused_vertices(PolygonMesh& polygons);

}  // namespace muslin
