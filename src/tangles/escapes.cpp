#include "src/tangles/escapes.h"

#include <algorithm>

namespace muslin::tangles {
namespace {

using Kind = Fault::Kind;

/// A point nearer to a body than this fraction of its thickness touches it. It covers rounding to float.
constexpr double kTouching = 1e-3;

struct Escape {
  Vector3 direction;
  double depth;
  int body;
};

/// The direction off a rigid triangle that `p` touches: out of a solid, and to the upper side of an open
/// surface, whether y or z is up.
Vector3 off_triangle(const SceneIndex& index, int r, const Vector3& p, double tolerance) {
  const Corners corners = corners_of(index.scene, index.scene.rigid[r]);
  const Vector3 normal = area_normal(corners).normalized();
  const int solid = index.solids.solid_of(r);
  if (solid < 0) return normal.dot(Vector3(0.01, 0.7, 1)) < 0 ? Vector3(-normal) : normal;
  // The probe stays over the face even if `p` is on an edge of the solid.
  const Vector3 on_face =
      blend(corners, 0.9 * closest_point(p, corners).weights + Vector3::Constant(0.1 / 3));
  const std::vector<int> solids = index.solids.around(on_face + tolerance * normal);
  return std::ranges::count(solids, solid) > 0 ? Vector3(-normal) : normal;
}

std::optional<Escape> from_touch(const SceneIndex& index, int point, int owner) {
  const TangleScene& scene = index.scene;
  const Vector3& p = scene.points[point];
  const double tolerance = kTouching * scene.thickness[point] + 4 * rounding_at(p);
  const auto touches = [&](double distance, int body) {
    return std::abs(distance) <= tolerance && !ignored(scene, owner, body);
  };
  for (const TangleScene::HalfSpace& half : scene.half_spaces) {
    if (touches(half.normal.dot(p - half.point), half.owner)) return Escape{half.normal, 0, half.owner};
  }
  for (const TangleScene::Round& round : scene.rounds) {
    const Vector3 out = p - round.a - closest_fraction(p, round.a, round.b) * (round.b - round.a);
    if (touches(out.norm() - round.radius, round.owner)) return Escape{out.normalized(), 0, round.owner};
  }
  std::optional<Escape> escape;
  index.rigid.bvh.for_each_in(grown(Bounds(p), tolerance), [&](int r) {
    const int body = scene.rigid[r].owner;
    if (!touches(closest_point(p, corners_of(scene, scene.rigid[r])).offset.norm(), body)) return;
    if (!escape) escape = {Vector3::Zero(), 0, body};
    escape->direction += off_triangle(index, r, p, tolerance);
  });
  if (escape) escape->direction.normalize();
  return escape;
}

std::optional<Escape> from_solid(const Workspace& work, int point, int solid) {
  const TangleScene& scene = work.scene;
  const Vector3& p = scene.points[point];
  std::optional<Escape> escape;
  for (const double fraction : {0.0625, 0.25, 1.0}) {  // nearby first, since the body may be finely meshed
    double min_distance = fraction * work.reach(point);
    work.index.rigid.bvh.for_each_in(grown(Bounds(p), min_distance), [&](int r) {
      if (work.index.solids.solid_of(r) != solid) return;
      const Vector3 out = closest_point(p, corners_of(scene, scene.rigid[r])).offset;
      if (out.norm() >= min_distance) return;
      min_distance = out.norm();
      escape = {out.normalized(), min_distance, scene.rigid[r].owner};
    });
    if (escape) break;
  }
  return escape;
}

std::optional<Escape> escape_from(const Workspace& work, const Fault& fault) {
  const TangleScene& scene = work.scene;
  const Face& triangle = scene.cloth[fault.triangle];
  const int point = triangle.points[fault.part];
  switch (fault.kind) {
    case Kind::kInRound: {
      const TangleScene::Round& round = scene.rounds[fault.other];
      const Vector3 out = closest_to_segment(round.a, round.b, corners_of(scene, triangle)).offset;
      if (out.isZero(0)) return std::nullopt;
      return Escape{out.normalized(), round.radius - out.norm(), round.owner};
    }
    case Kind::kInHalfSpace: {
      const TangleScene::HalfSpace& half = scene.half_spaces[fault.other];
      return Escape{half.normal, half.normal.dot(half.point - scene.points[point]), half.owner};
    }
    case Kind::kInSolid:
      return from_solid(work, point, fault.other);
    case Kind::kOnBody:
      return from_touch(work.index, point, triangle.owner);
    default:
      return std::nullopt;
  }
}

}  // namespace

void add_touch_fault(const SceneIndex& index, int t, int corner, std::vector<Fault>& faults) {
  const Face& triangle = index.scene.cloth[t];
  const int point = triangle.points[corner];
  if (!index.scene.movable[point]) return;
  if (const auto escape = from_touch(index, point, triangle.owner)) {
    faults.push_back(
        {Kind::kOnBody, t, corner, 0, {index.scene.points[point], triangle.owner, escape->body}});
  }
}

std::vector<Push> escape_pushes(const Workspace& work, const Fault& fault) {
  const TangleScene& scene = work.scene;
  const std::optional<Escape> escape = escape_from(work, fault);
  if (!escape) return {};
  const std::vector<int> points = points_of(scene, fault);
  const auto is_movable = [&](int point) { return scene.movable[point]; };
  if (escape->depth > work.reach(points[0]) || std::ranges::none_of(points, is_movable)) return {};
  const double distance = escape->depth + work.gap(points[0]) / 2;
  const Vector3 by = distance * escape->direction;
  std::vector<Push> pushes;
  for (const int point : points) pushes.push_back({point, by});

  // The move fades over a radius longer than itself, so layers close up but keep their order.
  const double radius = distance + std::min(2 * distance, work.edge_length(points[0]));
  const Vector3& place = fault.crossing.place;
  work.index.cloth.bvh.for_each_in(grown(Bounds(place), radius), [&](int t) {
    const Face& layer = scene.cloth[t];
    if (std::ranges::find_first_of(layer.points, points) != layer.points.end()) return;
    if (ignored(scene, fault.crossing.cloth_owner, layer.owner)) return;
    const double fraction = 1 - closest_point(place, corners_of(scene, layer)).offset.norm() / radius;
    if (fraction <= 0) return;
    for (const int point : layer.points) pushes.push_back({point, fraction * by});
  });
  return pushes;
}

}  // namespace muslin::tangles
