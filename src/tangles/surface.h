// The triangles of a scene's cloth or of its bodies, with their BVH.
#pragma once

#include <vector>

#include "src/geometry/bvh.h"
#include "src/geometry/topology.h"
#include "src/tangles/tangles.h"

namespace muslin::tangles {

using Face = TangleScene::Triangle;
using Edge = std::array<int, 2>;

inline Edge side_of(const Face& t, int side) { return {t.points[side], t.points[(side + 1) % 3]}; }

inline Corners corners_of(const TangleScene& scene, const Face& t) {
  return {scene.points[t.points[0]], scene.points[t.points[1]], scene.points[t.points[2]]};
}

/// Calls `visit(triangle, corner)` for each vertex of the cloth, at the first corner that it is.
template <class Visit>
void for_each_vertex(const TangleScene& scene, const Visit& visit) {
  std::vector<char> seen(scene.points.size());
  for (int t = 0; t < std::ssize(scene.cloth); ++t) {
    for (int corner = 0; corner < 3; ++corner) {
      if (std::exchange(seen[scene.cloth[t].points[corner]], 1) == 0) visit(t, corner);
    }
  }
}

inline bool ignored(const TangleScene& scene, int cloth_owner, int other_owner) {
  return scene.ignores && scene.ignores(cloth_owner, other_owner);
}

/// Triangles of the scene as a mesh with all of its points. With `keys`, each point is replaced by its key.
Mesh mesh_of(const TangleScene& scene, const std::vector<Face>& triangles, std::span<const int> keys = {});

struct Surface {
  /// `mesh` is that of `list`.
  Surface(const Mesh& mesh, const std::vector<Face>& list);

  /// The first triangle at an edge leads it, so that a loop over triangles meets it once.
  [[nodiscard]] bool leads(int triangle, int side) const { return leading[3 * triangle + side]; }

  const std::vector<Face>& triangles;
  std::vector<bool> leading;
  Bvh bvh;  ///< Code that moves a triangle must update its box.
};

}  // namespace muslin::tangles
