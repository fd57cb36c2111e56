#include "src/tangles/shape_limits.h"

#include <algorithm>

namespace muslin::tangles {
namespace {

constexpr double kStrainLimit = 0.35, kStrainTarget = 0.2;
constexpr double kAreaLimit = 0.35, kAreaTarget = 0.55;  // the fraction of a triangle's area that is kept
constexpr int kMaxSweeps = 12;

Corners first_corners(const Workspace& work, const Face& t) {
  return {work.origin(t.points[0]), work.origin(t.points[1]), work.origin(t.points[2])};
}

/// Changes a function of some points by `change`, to first order, with the least move of the free ones.
template <std::size_t N>
void project(Patch& patch, const std::array<int, N>& points, const std::array<Vector3, N>& gradient,
             double change) {
  double weight = 0;
  for (std::size_t k = 0; k < N; ++k) weight += patch.slot(points[k]) >= 0 ? gradient[k].squaredNorm() : 0;
  for (std::size_t k = 0; k < N && weight > 0; ++k) {
    if (patch.slot(points[k]) >= 0) patch.work.scene.points[points[k]] += change / weight * gradient[k];
  }
}

void draw_into_shape(Patch& patch, int t) {
  const TangleScene& scene = patch.work.scene;
  const Face& triangle = scene.cloth[t];
  for (int side = 0; side < 3; ++side) {
    const Edge edge = side_of(triangle, side);
    const Vector3 span = scene.points[edge[0]] - scene.points[edge[1]];
    const double first = (patch.work.origin(edge[0]) - patch.work.origin(edge[1])).norm();
    const double change =
        std::clamp(span.norm(), (1 - kStrainTarget) * first, (1 + kStrainTarget) * first) - span.norm();
    if (change != 0) project<2>(patch, edge, {span.normalized(), -span.normalized()}, change);
  }
  const Corners c = corners_of(scene, triangle);
  const double lack =
      kAreaTarget * area_normal(first_corners(patch.work, triangle)).norm() - area_normal(c).norm();
  if (lack <= 0) return;
  const Vector3 normal = area_normal(c).normalized();
  project<3>(patch, triangle.points,
             {normal.cross(c[2] - c[1]), normal.cross(c[0] - c[2]), normal.cross(c[1] - c[0])}, lack);
}

}  // namespace

bool in_shape(const Workspace& work, std::span<const int> triangles) {
  return std::ranges::all_of(triangles, [&](int t) {
    const Corners now = corners_of(work.scene, work.scene.cloth[t]);
    const Corners first = first_corners(work, work.scene.cloth[t]);
    for (int side = 0; side < 3; ++side) {
      const double length = (first[side] - first[(side + 1) % 3]).norm();
      if (std::abs((now[side] - now[(side + 1) % 3]).norm() - length) > kStrainLimit * length) return false;
    }
    return area_normal(now).norm() >= kAreaLimit * area_normal(first).norm();
  });
}

void move_within_limits(Patch& patch, const std::vector<Vector3>& positions) {
  Workspace& work = patch.work;
  for (std::size_t k = 0; k < positions.size(); ++k) work.scene.points[patch.points()[k]] = positions[k];
  for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
    for (const int t : patch.triangles()) draw_into_shape(patch, t);
    for (const int point : patch.points()) {
      const Vector3 travel = work.scene.points[point] - work.origin(point);
      if (travel.norm() <= work.reach(point)) continue;
      work.scene.points[point] = work.origin(point) + no_longer_than(travel, work.reach(point));
    }
    if (in_shape(work, patch.triangles())) break;
  }
  work.refit(patch.triangles());
}

}  // namespace muslin::tangles
