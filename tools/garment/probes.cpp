#include "tools/garment/probes.h"

namespace muslin::tools {
namespace {

double distance_to_segment(Vec3 point, Vec3 a, Vec3 b) {
  const Vec3 along = b - a;
  const double length_squared = dot(along, along);
  const double share = length_squared > 0 ? std::clamp(dot(point - a, along) / length_squared, 0.0, 1.0) : 0;
  return norm(point - a - along * share);
}

/// Whether the line passes all three sides on the same hand. Neighbours agree exactly on their shared side,
/// so no line slips between them.
bool line_pierces(Vec3 origin, Vec3 direction, const Corners& triangle) {
  std::array<double, 3> hands{};
  for (size_t k = 0; k < 3; ++k)
    hands[k] = dot(direction, cross(triangle[k] - origin, triangle[(k + 1) % 3] - origin));
  return std::ranges::min(hands) >= 0 || std::ranges::max(hands) <= 0;
}

}  // namespace

std::optional<double> ray_hit(Vec3 origin, Vec3 direction, const Corners& triangle) {
  if (!line_pierces(origin, direction, triangle)) return std::nullopt;
  const Vec3 normal = area_normal(triangle);
  const double along = dot(triangle[0] - origin, normal) / dot(direction, normal);
  return along >= 0 && std::isfinite(along) ? std::optional(along) : std::nullopt;
}

std::optional<double> first_hit(Vec3 origin, Vec3 direction, const Mesh& mesh) {
  double nearest = Bounds::kFar;
  for (const Triangle& triangle : mesh.triangles) {
    nearest = std::min(nearest, ray_hit(origin, direction, mesh.corners(triangle)).value_or(nearest));
  }
  return nearest < Bounds::kFar ? std::optional(nearest) : std::nullopt;
}

double distance(Vec3 point, const Corners& triangle) {
  const auto& [a, b, c] = triangle;
  const Vec3 normal = area_normal(triangle);
  if (norm(normal) > 0 && line_pierces(point, normal, triangle))
    return std::abs(dot(point - a, normalized(normal)));
  return std::min(
      {distance_to_segment(point, a, b), distance_to_segment(point, b, c), distance_to_segment(point, c, a)});
}

}  // namespace muslin::tools
