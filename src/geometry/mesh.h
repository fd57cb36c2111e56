// A triangle mesh, and the measures of one triangle.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "src/geometry/algebra.h"

namespace muslin {

using Triangle = std::array<uint32_t, 3>;

struct Mesh {
  std::vector<Vector3> positions;
  std::vector<Triangle> triangles;
  /// Flat coordinates (u, v, 0) at the corners of each triangle; empty if there are none.
  std::vector<std::array<Vector3, 3>> uv;

  [[nodiscard]] std::array<Vector3, 3> corners(const Triangle& triangle) const {
    return {positions[triangle[0]], positions[triangle[1]], positions[triangle[2]]};
  }

  /// Around the triangles: a vertex that none of them uses may lie anywhere.
  [[nodiscard]] Bounds bounds() const {
    Bounds box;
    for (const Triangle& triangle : triangles) {
      for (const uint32_t vertex : triangle) box.extend(positions[vertex]);
    }
    return box;
  }
};

struct Landmark {
  std::string name;
  uint32_t vertex = 0;
};

/// Normal to the triangle, and twice its area long.
inline Vector3 area_normal(const std::array<Vector3, 3>& corners) {
  return (corners[1] - corners[0]).cross(corners[2] - corners[0]);
}

inline double area(const std::array<Vector3, 3>& corners) { return area_normal(corners).norm() / 2; }

/// Whether the triangle's height is under `least_height`, or would be lost in rounding its corners to floats.
inline bool is_collapsed(const std::array<Vector3, 3>& corners, double least_height = 0) {
  const auto& [a, b, c] = corners;
  const double longest = std::max({(b - a).norm(), (c - b).norm(), (a - c).norm()});
  const double rounding = std::numeric_limits<float>::epsilon() * std::max({a.norm(), b.norm(), c.norm()});
  return area_normal(corners).norm() <= longest * (least_height + std::max(rounding, 1e-6 * longest));
}

}  // namespace muslin
