// Intersections and closest points among points, rays, segments and triangles. Any may be degenerate.
#pragma once

#include <algorithm>
#include <optional>

#include "src/geometry/mesh.h"

namespace muslin {

/// A length that is safely above the rounding error of arithmetic on a point.
inline double rounding_at(const Vector3& p) { return 1e-13 * (1 + p.lpNorm<Eigen::Infinity>()); }

/// Where the segment from `a` to `b` passes through the inside of a triangle, from one side to the other.
std::optional<Vector3> piercing(const Vector3& a, const Vector3& b, const Corners& triangle);

/// How far along a ray, in lengths of `direction`, it meets the triangle. No ray slips between two triangles
/// that share an edge.
std::optional<double> ray_hit(const Vector3& origin, const Vector3& direction, const Corners& triangle);

/// The same for the first triangle of a mesh that the ray meets. It tries every triangle.
std::optional<double> first_hit(const Vector3& origin, const Vector3& direction, const Mesh& mesh);

/// The point of segment ab that is closest to `p`, as a fraction of the way along it.
template <class Vector>
double closest_fraction(const Vector& p, const Vector& a, const Vector& b) {
  const double length_squared = (b - a).squaredNorm();
  return length_squared > 0 ? std::clamp((p - a).dot(b - a) / length_squared, 0.0, 1.0) : 0.0;
}

inline double distance_to_segment(const Vector2& p, const Vector2& a, const Vector2& b) {
  return (a + closest_fraction(p, a, b) * (b - a) - p).norm();
}

/// The closest points of segments ab and cd, as fractions of the way along each.
Vector2 closest_fractions(const Vector3& a, const Vector3& b, const Vector3& c, const Vector3& d);

/// The point of a triangle that is closest to a point or a segment.
struct ClosestPoint {
  Vector3 weights;  ///< Its barycentric coordinates.
  Vector3 offset;   ///< To it from the point or the segment.
};

ClosestPoint closest_point(const Vector3& p, const Corners& triangle);
ClosestPoint closest_to_segment(const Vector3& a, const Vector3& b, const Corners& triangle);

/// The closest points of two triangles, the first one's first.
std::array<Vector3, 2> closest_points(const Corners& first, const Corners& second);

}  // namespace muslin
