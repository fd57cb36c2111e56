// A triangle mesh, and the measures of one triangle.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "src/geometry/algebra.h"

namespace muslin {

using Triangle = std::array<uint32_t, 3>;
using Corners = std::array<Vector3, 3>;

struct Mesh {
  std::vector<Vector3> positions;
  std::vector<Triangle> triangles;
  /// Flat coordinates (u, v, 0) at the corners of each triangle; empty if there are none.
  std::vector<Corners> uv;

  [[nodiscard]] Corners corners(const Triangle& triangle) const {
    return {positions[triangle[0]], positions[triangle[1]], positions[triangle[2]]};
  }

  /// The box around the triangles. A vertex that none of them uses may lie anywhere.
  [[nodiscard]] Bounds bounds() const;

  /// For each vertex, whether a triangle uses it.
  [[nodiscard]] std::vector<bool> used_vertices() const;
};

struct Landmark {
  std::string name;
  uint32_t vertex = 0;
};

/// From xyz of each vertex, three vertices for each triangle, and uv of each corner.
Mesh from_arrays(std::span<const float> positions, std::span<const uint32_t> triangles,
                 std::span<const float> pattern = {});

/// The first `width` coordinates of each vector.
std::vector<float> to_floats(std::span<const Vector3> vectors, size_t width = 3);

/// Appends positions and triangles.
void append_mesh(Mesh& to, const Mesh& mesh);

Mesh rotated(Mesh mesh, const Quaternion& rotation);

/// Flips the marked triangles, with their flat coordinates.
void flip_triangles(Mesh& mesh, const std::vector<bool>& marked);

/// Weighted by area, for triangles that agree in their winding.
std::vector<Vector3> vertex_normals(const Mesh& mesh);

inline Bounds bounds_of(std::span<const Vector3> points) {
  Bounds box;
  for (const Vector3& point : points) box.extend(point);
  return box;
}

/// Interpolates between the corners of a triangle with barycentric weights.
template <class Value>
Value blend(const std::array<Value, 3>& at_corners, const Vector3& weights) {
  return weights[0] * at_corners[0] + weights[1] * at_corners[1] + weights[2] * at_corners[2];
}

/// Normal to the triangle, and twice its area long.
inline Vector3 area_normal(const Corners& t) { return (t[1] - t[0]).cross(t[2] - t[0]); }
inline double area(const Corners& t) { return area_normal(t).norm() / 2; }

inline double longest_side(const Corners& t) {
  return std::max({(t[1] - t[0]).norm(), (t[2] - t[1]).norm(), (t[0] - t[2]).norm()});
}

/// The angle at corner `k` [rad].
double corner_angle(const Corners& t, size_t k);

/// Whether the triangle's height is under `min_height`, or would be lost in rounding its corners to floats.
bool is_collapsed(const Corners& t, double min_height = 0);

}  // namespace muslin
