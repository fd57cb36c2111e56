#include "src/geometry/closest.h"

namespace muslin {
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

std::optional<double> ray_hit(const Vector3& origin, const Vector3& direction, const Corners& triangle) {
  Vector3 hands;  // the line must pass all three sides on the same hand
  for (int k = 0; k < 3; ++k)
    hands[k] = direction.dot((triangle[k] - origin).cross(triangle[(k + 1) % 3] - origin));
  if (hands.minCoeff() < 0 && hands.maxCoeff() > 0) return std::nullopt;
  const Vector3 normal = area_normal(triangle);
  const double along = (triangle[0] - origin).dot(normal) / direction.dot(normal);
  return along >= 0 && std::isfinite(along) ? std::optional(along) : std::nullopt;
}

std::optional<double> first_hit(const Vector3& origin, const Vector3& direction, const Mesh& mesh) {
  double first = kInfinity;
  for (const Triangle& triangle : mesh.triangles)
    first = std::min(first, ray_hit(origin, direction, mesh.corners(triangle)).value_or(first));
  return first < kInfinity ? std::optional(first) : std::nullopt;
}

ClosestPoint closest_point(const Vector3& p, const Corners& triangle) {
  const auto at = [&](const Vector3& weights) { return ClosestPoint{weights, blend(triangle, weights) - p}; };
  const Vector3 inside = scaled_weights(p, triangle, area_normal(triangle));
  if (inside.minCoeff() > 0) return at(inside / inside.sum());
  ClosestPoint best{Vector3::UnitX(), Vector3::Constant(kInfinity)};
  for (int side = 0; side < 3; ++side) {
    if (inside[(side + 2) % 3] > 0) continue;  // `p` is on the inner side of this edge
    const ClosestPoint on_side =
        at(weights_on_side(side, closest_fraction(p, triangle[side], triangle[(side + 1) % 3])));
    if (on_side.offset.squaredNorm() < best.offset.squaredNorm()) best = on_side;
  }
  return best;
}

Vector2 closest_fractions(const Vector3& a, const Vector3& b, const Vector3& c, const Vector3& d) {
  const Vector3 normal = (b - a).cross(d - c);
  const double size = normal.squaredNorm();
  const double guess = size > 0 ? std::clamp((c - a).cross(d - c).dot(normal) / size, 0.0, 1.0) : 0.0;
  const double along_cd = closest_fraction<Vector3>(a + guess * (b - a), c, d);
  return {closest_fraction<Vector3>(c + along_cd * (d - c), a, b), along_cd};
}

ClosestPoint closest_to_segment(const Vector3& a, const Vector3& b, const Corners& triangle) {
  if (const auto place = piercing(a, b, triangle))
    return {closest_point(*place, triangle).weights, Vector3::Zero()};
  ClosestPoint best = closest_point(a, triangle);
  if (a == b) return best;
  const auto offer = [&](const Vector3& weights, const Vector3& on_segment) {
    const Vector3 offset = blend(triangle, weights) - on_segment;
    if (offset.squaredNorm() < best.offset.squaredNorm()) best = {weights, offset};
  };
  offer(closest_point(b, triangle).weights, b);
  for (int side = 0; side < 3; ++side) {
    const Vector2 along = closest_fractions(a, b, triangle[side], triangle[(side + 1) % 3]);
    offer(weights_on_side(side, along[1]), a + along[0] * (b - a));
  }
  return best;
}

std::array<Vector3, 2> closest_points(const Corners& first, const Corners& second) {
  std::array<Vector3, 2> best{first[0], second[0]};
  const auto offer = [&](const Vector3& on_first, const Vector3& on_second) {
    if ((on_first - on_second).squaredNorm() < (best[0] - best[1]).squaredNorm())
      best = {on_first, on_second};
  };
  for (int k = 0; k < 3; ++k) {  // one of the two points is on an edge
    const ClosestPoint to_edge = closest_to_segment(first[k], first[(k + 1) % 3], second);
    offer(blend(second, to_edge.weights) - to_edge.offset, blend(second, to_edge.weights));
    const ClosestPoint from_edge = closest_to_segment(second[k], second[(k + 1) % 3], first);
    offer(blend(first, from_edge.weights), blend(first, from_edge.weights) - from_edge.offset);
  }
  return best;
}

}  // namespace muslin
