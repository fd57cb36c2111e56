// How a mesh's triangles hang together.
#pragma once

#include <vector>

#include "src/geometry/mesh.h"

namespace muslin::tools {

/// A numbering of triangles by the part that they lie in. Parts count from 0, in the order of the mesh.
struct Partition {
  std::vector<uint32_t> of_triangle;
  uint32_t count = 0;
};

/// Parts that share no vertex.
Partition find_pieces(const Mesh& mesh);

/// Parts that share no vertex at the same texture coordinates. There are none without those.
Partition find_islands(const Mesh& mesh);

struct EdgeSurvey {
  std::vector<double> lengths;  ///< Of every edge, in increasing order.
  size_t non_manifold = 0;      ///< Edges of over two triangles.
  size_t miswound = 0;          ///< Edges along which both triangles run the same way.
};

EdgeSurvey survey_edges(const Mesh& mesh);

/// Vertices in their order along an opening's rim.
using Loop = std::vector<uint32_t>;

/// The closed rims of edges that have only one triangle, however the triangles are wound. Where rims touch
/// at a vertex they are told apart. The longest comes first.
std::vector<Loop> find_openings(const Mesh& mesh);

double perimeter(const Mesh& mesh, const Loop& loop);

/// The centre of the rim, however its vertices are spaced.
Vector3 centre(const Mesh& mesh, const Loop& loop);

}  // namespace muslin::tools
