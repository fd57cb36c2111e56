#include "src/tangles/surface.h"

namespace muslin::tangles {

Mesh mesh_of(const TangleScene& scene, const std::vector<Face>& triangles, std::span<const int> keys) {
  Mesh mesh{scene.points, std::vector<Triangle>(triangles.size()), {}};
  for (size_t t = 0; t < triangles.size(); ++t) {
    std::ranges::transform(triangles[t].points, mesh.triangles[t].begin(),
                           [&](int point) { return keys.empty() ? point : keys[point]; });
  }
  return mesh;
}

Surface::Surface(const Mesh& mesh, const std::vector<Face>& list)
    : triangles(list), leading(3 * list.size()), bvh(mesh) {
  for_each_edge(mesh.triangles, [&](std::span<const HalfEdge> sides) {
    leading[3 * sides[0].triangle + sides[0].side] = true;
  });
}

}  // namespace muslin::tangles
