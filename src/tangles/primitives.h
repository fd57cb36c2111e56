// Piercing and closest points among points, segments and triangles.
#pragma once

#include <array>
#include <optional>

#include "src/geometry/mesh.h"
#include "src/tangles/box_tree.h"

namespace muslin::tangles {

using Corners = std::array<Vector3, 3>;

inline Box box_of(const Corners& t) { return Box(t[0]).extend(t[1]).extend(t[2]); }
inline Vector3 point_at(const Corners& t, const Vector3& weights) {
  return weights[0] * t[0] + weights[1] * t[1] + weights[2] * t[2];
}

inline Vector3 no_longer_than(const Vector3& v, double limit) {
  return v.norm() > limit ? Vector3(v * (limit / v.norm())) : v;
}

/// A length that is safely above the rounding error of arithmetic on a point.
inline double rounding_at(const Vector3& p) { return 1e-13 * (1 + p.lpNorm<Eigen::Infinity>()); }

/// Where the segment from `a` to `b` passes through the inside of a triangle, from one side to the other.
std::optional<Vector3> piercing(const Vector3& a, const Vector3& b, const Corners& triangle);

/// The barycentric weights of the triangle's point nearest to `p`.
Vector3 nearest_weights(const Vector3& p, const Corners& triangle);

/// The point of segment ab nearest to `p`, as a fraction of the way along it.
double nearest_fraction(const Vector3& p, const Vector3& a, const Vector3& b);

/// The nearest points of segments ab and cd, as fractions of the way along each.
Vector2 nearest_fractions(const Vector3& a, const Vector3& b, const Vector3& c, const Vector3& d);

struct NearestToSegment {
  Vector3 weights;  ///< Of the triangle's nearest point.
  Vector3 offset;   ///< To that point from the segment's.
};
NearestToSegment nearest_to_segment(const Vector3& a, const Vector3& b, const Corners& triangle);

}  // namespace muslin::tangles
