#include "src/tangles/contours.h"

#include <algorithm>
#include <map>
#include <utility>

#include "src/geometry/disjoint_sets.h"

namespace muslin::tangles {
namespace {

using Kind = Fault::Kind;

/// A triangle of either list. Rigid ones are numbered after the cloth's.
const Face& triangle_at(const TangleScene& scene, int number) {
  return number < std::ssize(scene.cloth) ? scene.cloth[number] : scene.rigid[number - scene.cloth.size()];
}

struct Piercing {
  Edge edge;
  std::vector<int> wings;  ///< The triangles at the edge.
  int face;
  Vector3 descent;  ///< The move of the edge, relative to the face, that shortens the contour most.
};

Vector3 descent_of(const TangleScene& scene, const Piercing& piercing) {
  const Vector3& start = scene.points[piercing.edge[0]];
  const Vector3 along = scene.points[piercing.edge[1]] - start;
  const Vector3 normal = area_normal(corners_of(scene, triangle_at(scene, piercing.face))).normalized();
  Vector3 descent = Vector3::Zero();
  for (const int wing : piercing.wings) {
    const Corners corners = corners_of(scene, triangle_at(scene, wing));
    const Vector3 wing_normal = along.cross(corners[0] + corners[1] + corners[2] - 3 * start);
    Vector3 contour = normal.cross(wing_normal).normalized();
    if (contour.dot(wing_normal.cross(along)) < 0) contour = -contour;  // into the wing
    descent += contour - 2 * along.dot(contour) / along.dot(normal) * normal;
  }
  // The gradient has no bound where an edge grazes a face, and one such edge must not steer the contour.
  return descent / std::sqrt(1 + descent.squaredNorm() / 16);
}

std::vector<Piercing> piercings_of(const Workspace& work, const std::vector<Fault>& faults) {
  const TangleScene& scene = work.scene;
  const int first_rigid = static_cast<int>(scene.cloth.size());
  std::vector<Piercing> piercings;
  const auto add = [&](int leader, int side, int face) {
    Piercing piercing{side_of(triangle_at(scene, leader), side), {}, face, Vector3::Zero()};
    for (const int t : work.one_ring(piercing.edge[0])) {
      const int wing = leader < first_rigid ? t : first_rigid + t;
      if (std::ranges::count(triangle_at(scene, wing).points, piercing.edge[1]) > 0)
        piercing.wings.push_back(wing);
    }
    piercing.descent = descent_of(scene, piercing);
    piercings.push_back(std::move(piercing));
  };
  for (const Fault& fault : faults) {
    if (fault.kind == Kind::kClothThroughCloth) add(fault.triangle, fault.part, fault.other);
    if (fault.kind == Kind::kClothThroughRigid) add(fault.triangle, fault.part, first_rigid + fault.other);
    if (fault.kind == Kind::kRigidThroughCloth) add(first_rigid + fault.other, fault.part, fault.triangle);
  }
  return piercings;
}

/// Joins the edges (2 i) and faces (2 i + 1) of the piercings that lie on one side of one contour. Two
/// piercings follow each other on a contour if they belong to the same two triangles.
DisjointSets contour_sides(const std::vector<Piercing>& piercings) {
  DisjointSets sides(2 * piercings.size());
  std::map<std::pair<int, int>, int> first_met;
  for (int i = 0; i < std::ssize(piercings); ++i) {
    for (const int wing : piercings[i].wings) {
      sides.join(2 * i, first_met.try_emplace({wing, piercings[i].face}, 2 * i).first->second);
      sides.join(2 * i + 1, first_met.try_emplace({piercings[i].face, wing}, 2 * i + 1).first->second);
    }
  }
  return sides;
}

}  // namespace

std::vector<Vector3> contour_directions(const Patch& patch, const std::vector<Fault>& faults,
                                        double locality) {
  const std::vector<Piercing> piercings = piercings_of(patch.work, faults);
  DisjointSets sides = contour_sides(piercings);
  std::vector<Vector3> totals(2 * piercings.size(), Vector3::Zero());
  for (int i = 0; i < std::ssize(piercings); ++i) {
    totals[sides.find(2 * i)] += piercings[i].descent;
    totals[sides.find(2 * i + 1)] -= piercings[i].descent;
  }
  std::vector<Vector3> directions(patch.points().size(), Vector3::Zero());
  const auto add = [&](std::span<const int> points, const Vector3& direction) {
    for (const int point : points) {
      if (patch.slot(point) >= 0) directions[patch.slot(point)] += direction;
    }
  };
  for (int i = 0; i < std::ssize(piercings); ++i) {
    const Vector3 direction = locality * no_longer_than(piercings[i].descent, 1) +
                              (1 - locality) * totals[sides.find(2 * i)].normalized();
    add(piercings[i].edge, direction);
    add(triangle_at(patch.work.scene, piercings[i].face).points, -direction);
  }
  for (Vector3& direction : directions) direction = no_longer_than(direction, 1);
  return directions;
}

}  // namespace muslin::tangles
