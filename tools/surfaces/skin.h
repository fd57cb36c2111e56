#pragma once

#include <vector>

#include "src/geometry/mesh.h"

namespace muslin::tools {

/// A cloth's surface on its way to a picture or a file. Its mesh's `uv` is the cutting pattern [m].
struct Skin {
  Mesh mesh;
  std::vector<double> values;    ///< At each vertex, a quantity to colour by. May be empty.
  std::vector<Vector3> normals;  ///< At each vertex. Empty until the surface is finished.
};

/// For each triangle, whether it has to be flipped to agree with its neighbours, as far as the surface has
/// two sides.
std::vector<bool> find_miswound(const Mesh& mesh);

/// Flips the marked triangles, with their pattern coordinates.
void flip_triangles(Mesh& mesh, const std::vector<bool>& marked);

/// Weighted by area, for triangles that agree in their winding.
std::vector<Vector3> vertex_normals(const Mesh& mesh);

/// A mesh's pattern as a flat mesh of the same triangles, cut open along the seams.
struct FlatPattern {
  Mesh mesh;
  std::vector<uint32_t> origins;  ///< For each of its vertices, the vertex of the sewn mesh.
};

/// Without a pattern nothing is cut, and all positions are zero. The vertices of the sewn mesh come first.
FlatPattern cut_along_seams(const Mesh& mesh);

}  // namespace muslin::tools
