#include "tests/generators/proximity.h"

#include <algorithm>
#include <numeric>

namespace muslin::testing {
namespace {

double point_segment_distance(const Vector& point, const Vector& a, const Vector& b) {
  const double along = a == b ? 0 : std::clamp((point - a).dot(b - a) / (b - a).squaredNorm(), 0.0, 1.0);
  return (a + along * (b - a) - point).norm();
}

double segment_distance(const Vector& a, const Vector& b, const Vector& c, const Vector& d) {
  double least = std::min({point_segment_distance(a, c, d), point_segment_distance(b, c, d),
                           point_segment_distance(c, a, b), point_segment_distance(d, a, b)});
  const Vector normal = (b - a).cross(d - c);
  if (normal.squaredNorm() > 0) {
    const double along = std::clamp((c - a).cross(d - c).dot(normal) / normal.squaredNorm(), 0.0, 1.0);
    least = std::min(least, point_segment_distance(a + along * (b - a), c, d));
  }
  return least;
}

bool is_over(const Vector& point, const Corners& triangle, const Vector& normal) {
  for (size_t k = 0; k < 3; ++k) {
    if ((triangle[(k + 1) % 3] - triangle[k]).cross(point - triangle[k]).dot(normal) < 0) return false;
  }
  return true;
}

double triangle_distance(const Corners& first, const Corners& second) {
  double least = HUGE_VAL;
  for (size_t k = 0; k < 3; ++k) {
    least = std::min({least, segment_triangle_distance(first[k], first[(k + 1) % 3], second),
                      segment_triangle_distance(second[k], second[(k + 1) % 3], first)});
  }
  return least;
}

}  // namespace

double segment_triangle_distance(const Vector& a, const Vector& b, const Corners& triangle) {
  const Vector normal = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]).normalized();
  const double height_a = normal.dot(a - triangle[0]);
  const double height_b = normal.dot(b - triangle[0]);
  if (height_a * height_b < 0 &&
      is_over(a + (b - a) * (height_a / (height_a - height_b)), triangle, normal)) {
    return 0;
  }
  double least = HUGE_VAL;
  if (is_over(a, triangle, normal)) least = std::abs(height_a);
  if (is_over(b, triangle, normal)) least = std::min(least, std::abs(height_b));
  for (size_t k = 0; k < 3; ++k)
    least = std::min(least, segment_distance(a, b, triangle[k], triangle[(k + 1) % 3]));
  return least;
}

double least_self_distance(const Surface& surface, double limit) {
  std::vector<Eigen::AlignedBox3d> boxes(surface.triangles.size());
  for (size_t t = 0; t < boxes.size(); ++t) {
    for (const Vector& corner : posed_corners(surface, t)) boxes[t].extend(corner);
  }
  std::vector<size_t> by_height(boxes.size());
  std::iota(by_height.begin(), by_height.end(), 0);
  std::sort(by_height.begin(), by_height.end(),
            [&](size_t s, size_t t) { return boxes[s].min().z() < boxes[t].min().z(); });

  double least = limit;
  for (size_t i = 0; i < by_height.size(); ++i) {
    const size_t s = by_height[i];
    const auto& mine = surface.triangles[s];
    for (size_t j = i + 1; j < by_height.size(); ++j) {
      const size_t t = by_height[j];
      if (boxes[t].min().z() > boxes[s].max().z() + least) break;
      if (boxes[s].squaredExteriorDistance(boxes[t]) > least * least) continue;
      const auto& theirs = surface.triangles[t];
      if (std::find_first_of(mine.begin(), mine.end(), theirs.begin(), theirs.end()) != mine.end()) continue;
      least = std::min(least, triangle_distance(posed_corners(surface, s), posed_corners(surface, t)));
    }
  }
  return least;
}

double clearance(const Surface& surface, const muslin_shape_def& shape) {
  const bool is_sphere = shape.type == MUSLIN_SHAPE_SPHERE;
  const Vector a = vector(is_sphere ? shape.center : shape.a);
  const Vector b = vector(is_sphere ? shape.center : shape.b);
  double least = HUGE_VAL;
  for (size_t t = 0; t < surface.triangles.size(); ++t) {
    least = std::min(least, segment_triangle_distance(a, b, posed_corners(surface, t)));
  }
  return least - shape.radius;
}

}  // namespace muslin::testing
