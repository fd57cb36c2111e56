#include "tools/garment/probes.h"

namespace muslin::tools {
namespace {

double distance_to_segment(const Vector3& point, const Vector3& a, const Vector3& b) {
  const Vector3 along = b - a;
  const double length_squared = along.dot(along);
  const double share = length_squared > 0 ? std::clamp((point - a).dot(along) / length_squared, 0.0, 1.0) : 0;
  return (point - a - along * share).norm();
}

/// Whether the line passes all three sides on the same hand. Neighbours agree exactly on their shared side,
/// so no line slips between them.
bool line_pierces(const Vector3& origin, const Vector3& direction, const Corners& triangle) {
  std::array<double, 3> hands{};
  for (size_t k = 0; k < 3; ++k)
    hands[k] = direction.dot((triangle[k] - origin).cross(triangle[(k + 1) % 3] - origin));
  return std::ranges::min(hands) >= 0 || std::ranges::max(hands) <= 0;
}

}  // namespace

std::optional<double> ray_hit(const Vector3& origin, const Vector3& direction, const Corners& triangle) {
  if (!line_pierces(origin, direction, triangle)) return std::nullopt;
  const Vector3 normal = area_normal(triangle);
  const double along = (triangle[0] - origin).dot(normal) / direction.dot(normal);
  return along >= 0 && std::isfinite(along) ? std::optional(along) : std::nullopt;
}

std::optional<double> first_hit(const Vector3& origin, const Vector3& direction, const Mesh& mesh) {
  double nearest = kInfinity;
  for (const Triangle& triangle : mesh.triangles) {
    nearest = std::min(nearest, ray_hit(origin, direction, mesh.corners(triangle)).value_or(nearest));
  }
  return nearest < kInfinity ? std::optional(nearest) : std::nullopt;
}

double distance(const Vector3& point, const Corners& triangle) {
  const auto& [a, b, c] = triangle;
  const Vector3 normal = area_normal(triangle);
  if (normal.norm() > 0 && line_pierces(point, normal, triangle))
    return std::abs((point - a).dot(direction_of(normal)));
  return std::min(
      {distance_to_segment(point, a, b), distance_to_segment(point, b, c), distance_to_segment(point, c, a)});
}

}  // namespace muslin::tools
