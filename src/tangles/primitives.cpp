#include "src/tangles/primitives.h"

#include <algorithm>
#include <limits>

namespace muslin::tangles {
namespace {

/// The barycentric weights of the foot of `p` on the triangle's plane, times the square of `normal`.
Vector3 scaled_weights(const Vector3& p, const Corners& t, const Vector3& normal) {
  return {normal.dot((t[2] - t[1]).cross(p - t[1])), normal.dot((t[0] - t[2]).cross(p - t[2])),
          normal.dot((t[1] - t[0]).cross(p - t[0]))};
}

Vector3 weights_on_side(int side, double fraction) {
  return (1 - fraction) * Vector3::Unit(side) + fraction * Vector3::Unit((side + 1) % 3);
}

}  // namespace

std::optional<Vector3> piercing(const Vector3& a, const Vector3& b, const Corners& triangle) {
  const Vector3 normal = area_normal(triangle);
  const double above_a = normal.dot(a - triangle[0]), above_b = normal.dot(b - triangle[0]);
  if (above_a * above_b >= 0) return std::nullopt;
  const double noise = normal.norm() * std::max(rounding_at(a), rounding_at(triangle[0]));
  if (std::min(std::abs(above_a), std::abs(above_b)) <= noise) return std::nullopt;
  Vector3 place = a + above_a / (above_a - above_b) * (b - a);
  if (scaled_weights(place, triangle, normal).minCoeff() <= noise * std::sqrt(normal.norm()))
    return std::nullopt;
  return place;
}

double nearest_fraction(const Vector3& p, const Vector3& a, const Vector3& b) {
  const double length_squared = (b - a).squaredNorm();
  return length_squared > 0 ? std::clamp((p - a).dot(b - a) / length_squared, 0.0, 1.0) : 0.0;
}

Vector3 nearest_weights(const Vector3& p, const Corners& triangle) {
  const Vector3 inside = scaled_weights(p, triangle, area_normal(triangle));
  if (inside.minCoeff() > 0) return inside / inside.sum();
  Vector3 best = Vector3::UnitX();
  double least = std::numeric_limits<double>::infinity();
  for (int side = 0; side < 3; ++side) {
    const Vector3 weights =
        weights_on_side(side, nearest_fraction(p, triangle[side], triangle[(side + 1) % 3]));
    const double distance_squared = (point_at(triangle, weights) - p).squaredNorm();
    if (distance_squared < least) {
      least = distance_squared;
      best = weights;
    }
  }
  return best;
}

Vector2 nearest_fractions(const Vector3& a, const Vector3& b, const Vector3& c, const Vector3& d) {
  const Vector3 normal = (b - a).cross(d - c);
  const double size = normal.squaredNorm();
  const double guess = size > 0 ? std::clamp((c - a).cross(d - c).dot(normal) / size, 0.0, 1.0) : 0.0;
  const double along_cd = nearest_fraction(a + guess * (b - a), c, d);
  return {nearest_fraction(c + along_cd * (d - c), a, b), along_cd};
}

NearestToSegment nearest_to_segment(const Vector3& a, const Vector3& b, const Corners& triangle) {
  if (const auto place = piercing(a, b, triangle))
    return {nearest_weights(*place, triangle), Vector3::Zero()};
  const Vector3 nearest_a = nearest_weights(a, triangle);
  NearestToSegment best{nearest_a, point_at(triangle, nearest_a) - a};
  if (a == b) return best;
  const auto offer = [&](const Vector3& weights, const Vector3& on_segment) {
    const Vector3 offset = point_at(triangle, weights) - on_segment;
    if (offset.squaredNorm() < best.offset.squaredNorm()) best = {weights, offset};
  };
  offer(nearest_weights(b, triangle), b);
  for (int side = 0; side < 3; ++side) {
    const Vector2 along = nearest_fractions(a, b, triangle[side], triangle[(side + 1) % 3]);
    offer(weights_on_side(side, along[1]), a + along[0] * (b - a));
  }
  return best;
}

}  // namespace muslin::tangles
