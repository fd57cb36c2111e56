// The triangles of a scene's cloth or of its bodies, made ready for searching.
#pragma once

#include <cstdint>
#include <vector>

#include "src/tangles/primitives.h"
#include "src/tangles/tangles.h"

namespace muslin::tangles {

using Triangle = TangleScene::Triangle;
using Edge = std::array<int, 2>;

inline Edge side_of(const Triangle& t, int side) { return {t.points[side], t.points[(side + 1) % 3]}; }

inline Corners corners_of(const TangleScene& scene, const Triangle& t) {
  return {scene.points[t.points[0]], scene.points[t.points[1]], scene.points[t.points[2]]};
}

inline bool ignored(const TangleScene& scene, int cloth_owner, int other_owner) {
  return scene.ignores && scene.ignores(cloth_owner, other_owner);
}

/// The same for both directions of an edge, and different for different edges.
inline std::uint64_t edge_key(int a, int b) {
  return static_cast<std::uint64_t>(std::min(a, b)) << 32 | static_cast<std::uint64_t>(std::max(a, b));
}

struct Surface {
  Surface(const TangleScene& scene, const std::vector<Triangle>& list);

  /// Each edge is led by one of its triangles, so that a walk over triangles meets it once.
  [[nodiscard]] bool leads(int triangle, int side) const { return leading[3 * triangle + side]; }

  const std::vector<Triangle>& triangles;
  std::vector<bool> leading;
  BoxTree tree;  ///< Whoever moves a triangle updates its box.
};

}  // namespace muslin::tangles
