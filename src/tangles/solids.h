// The closed parts of the rigid surface, and which of them hold a point.
#pragma once

#include <vector>

#include "src/tangles/surface.h"

namespace muslin::tangles {

/// A solid is a connected set of one owner's triangles in which an even number meet at each edge. Solids may
/// overlap, so one that lies within another is not a cavity.
class Solids {
 public:
  Solids(const TangleScene& scene, const Surface& rigid);

  /// The solid of a rigid triangle, named by its first triangle; -1 on an open surface.
  [[nodiscard]] int solid_of(int triangle) const { return solid_of_[triangle]; }

  /// The solids that have `p` strictly inside.
  [[nodiscard]] std::vector<int> around(const Vector3& p) const;

 private:
  void close_with(const std::vector<int>& vertex_of_point);
  [[nodiscard]] bool on_surface(const Vector3& p, int solid) const;

  const TangleScene& scene_;
  const Surface& rigid_;
  std::vector<int> solid_of_;
  Bounds bounds_;
};

}  // namespace muslin::tangles
