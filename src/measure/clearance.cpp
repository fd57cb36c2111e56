#include "src/measure/clearance.h"

#include <algorithm>
#include <utility>

#include "src/measure/shell.h"
#include "src/scene/start_check.h"
#include "src/tangles/solids.h"

namespace muslin::measure {
namespace {

using namespace tangles;

constexpr int kShapeOwner = 1;
/// Surfaces that are further apart than this do not cross [m].
constexpr double kTouching = 1e-9;

struct Nearest {
  double gap = 100 * kLargestValue;
  Vector3 point = Vector3::Zero();  ///< On the cloth.

  void offer(double other_gap, const Vector3& other_point) {
    if (other_gap < gap) *this = {other_gap, other_point};
  }
};

std::vector<Vector3> used_points(const TangleScene& cloth) {
  std::vector<Vector3> points;
  for_each_vertex(cloth,
                  [&](int t, int corner) { points.push_back(cloth.points[cloth.cloth[t].points[corner]]); });
  return points;
}

Nearest nearest_to(const TangleScene& cloth, const TangleScene::HalfSpace& half) {
  Nearest best;
  for (const Vector3& p : used_points(cloth)) best.offer(half.normal.dot(p - half.point), p);
  return best;
}

Nearest nearest_to(const TangleScene& cloth, const TangleScene::Round& round) {
  const Bounds axis = Bounds(round.a).extend(round.b);
  Nearest best;
  for (const tangles::Face& triangle : cloth.cloth) {
    const Corners corners = corners_of(cloth, triangle);
    if (bounds_of(corners).squaredExteriorDistance(axis) >= best.gap * best.gap) continue;
    const ClosestPoint nearest = closest_to_segment(round.a, round.b, corners);
    best.offer(nearest.offset.norm(), blend(corners, nearest.weights));
  }
  return {best.gap - round.radius, best.point};
}

/// Whether all of `corners` lies to one side of the plane of `face`, further from it than `reach`.
bool beyond_plane(const Corners& corners, const Corners& face, double reach) {
  const Vector3 normal = area_normal(face);
  const auto [low, high] = std::minmax(
      {normal.dot(corners[0] - face[0]), normal.dot(corners[1] - face[0]), normal.dot(corners[2] - face[0])});
  return std::max(low, -high) > reach * normal.norm();
}

/// The triangles of a box, cylinder or mesh.
class Polyhedron {
 public:
  explicit Polyhedron(const TangleScene& scene)
      : faces_(mesh_of(scene, scene.rigid)), surface_(faces_, scene.rigid), solids_(scene, surface_) {}

  /// The gap is minus the depth; nothing is offered if no vertex is inside.
  [[nodiscard]] Nearest deepest_vertex(const TangleScene& cloth) const {
    Nearest deepest;
    for (const Vector3& p : used_points(cloth)) {
      if (!solids_.around(p).empty())
        deepest.offer(-closest_point(p, faces_, surface_.bvh, 0).offset.norm(), p);
    }
    return deepest;
  }

  [[nodiscard]] Nearest nearest_triangle(const TangleScene& cloth) const {
    const Bounds bounds = bounds_of(faces_.positions);
    std::vector<std::pair<double, int>> order;
    order.reserve(cloth.cloth.size());
    for (int t = 0; t < std::ssize(cloth.cloth); ++t)
      order.emplace_back(bounds.exteriorDistance(bounds_of(corners_of(cloth, cloth.cloth[t]))), t);
    std::sort(order.begin(), order.end());
    Nearest best;
    for (const auto& [lower_bound, t] : order) {
      if (lower_bound >= best.gap) break;
      approach(corners_of(cloth, cloth.cloth[t]), best);
    }
    return best;
  }

 private:
  void approach(const Corners& corners, Nearest& best) const {
    double reach_squared = best.gap * best.gap;
    surface_.bvh.for_each_near(bounds_of(corners), reach_squared, [&](int r) {
      const Corners face = faces_.corners(faces_.triangles[r]);
      if (beyond_plane(corners, face, best.gap)) return;
      const auto [on_cloth, on_face] = closest_points(corners, face);
      best.offer((on_cloth - on_face).norm(), on_cloth);
      reach_squared = best.gap * best.gap;
    });
  }

  Mesh faces_;
  tangles::Surface surface_;
  Solids solids_;
};

Nearest nearest_to(const TangleScene& cloth, const Shape& shape, const Pose& pose) {
  TangleScene body;
  add_shape(body, shape, pose, kShapeOwner);
  if (!body.rounds.empty()) return nearest_to(cloth, body.rounds[0]);
  if (!body.half_spaces.empty()) return nearest_to(cloth, body.half_spaces[0]);
  const Polyhedron polyhedron(body);
  const Nearest deepest = polyhedron.deepest_vertex(cloth);
  return deepest.gap < 0 ? deepest : polyhedron.nearest_triangle(cloth);
}

uint32_t count_crossings(TangleScene scene, const Shape& shape, const Pose& pose) {
  add_shape(scene, shape, pose, kShapeOwner);
  return static_cast<uint32_t>(find_crossings(scene).with_bodies.size());
}

}  // namespace

muslin_clearance clearance(const TangleScene& cloth, const Shape& shape, const Pose& pose) {
  const Nearest nearest = nearest_to(cloth, shape, pose);
  muslin_clearance result{};
  result.crossing_count = nearest.gap < kTouching ? count_crossings(cloth, shape, pose) : 0;
  result.gap = result.crossing_count > 0 ? std::min(nearest.gap, 0.0) : nearest.gap;
  Vector3::Map(result.point) = nearest.point;
  return result;
}

uint32_t cap_crossings(const Mesh& cap, const Shape& shape, const Pose& pose) {
  // In a symmetric scene a wire passes exactly through the fan's centre, where it would pierce no triangle.
  const Pose nudged{pose.position + Vector3(0.739, 1.137, 1.613) * kTouching, pose.orientation};
  if (shape.type != MUSLIN_SHAPE_CAPSULE && shape.type != MUSLIN_SHAPE_CYLINDER)
    return clearance(scene_of(cap), shape, nudged).crossing_count > 0 ? 1 : 0;
  // Capsules and cylinders list the ends of their axis last.
  const Vector3 a = nudged.to_world(shape.points.end()[-2]), b = nudged.to_world(shape.points.back());
  uint32_t count = 0;
  for (const Triangle& triangle : cap.triangles) count += piercing(a, b, cap.corners(triangle)) ? 1 : 0;
  return count;
}

}  // namespace muslin::measure
