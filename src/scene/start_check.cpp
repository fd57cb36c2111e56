#include "src/scene/start_check.h"

#include <algorithm>

#include "src/tangles/tangles.h"

namespace muslin {
namespace {

void add_cloth(TangleScene& tangles, const Cloth& cloth, int owner) {
  const int first = static_cast<int>(tangles.points.size());
  for (size_t vertex = 0; vertex < cloth.motion.size(); ++vertex) {
    tangles.points.push_back(cloth.motion[vertex].position);
    tangles.seam_key.push_back(first + cloth.rest->seam_key[vertex]);
    tangles.thickness.push_back(cloth.material[vertex].thickness);
    tangles.movable.push_back(!cloth.pins[vertex] && cloth.material[vertex].mass > 0);
  }
  for (const RestTriangle& triangle : cloth.rest->triangles) {
    const auto [a, b, c] = triangle.vertices;
    tangles.cloth.push_back({{first + a, first + b, first + c}, owner});
  }
}

/// The cloths' vertices come first, in order.
TangleScene cloths_of(const Scene& scene, size_t owner_count) {
  TangleScene tangles;
  auto owner = static_cast<int>(owner_count - scene.cloths.size());
  for (const Cloth& cloth : scene.cloths) add_cloth(tangles, cloth, owner++);
  return tangles;
}

/// Whether the owner is a pad that some of the cloth may be inside.
bool spares(const Scene& scene, const Owner& pad, muslin_cloth_id cloth) {
  return std::ranges::any_of(scene.grippers, [&](const Gripper& gripper) {
    return (gripper.def.pad == pad.body || gripper.def.pad == pad.shape) &&
           std::ranges::any_of(gripper.spared,
                               [&](const ClothVertex& place) { return place.cloth == cloth; });
  });
}

void warn(std::vector<std::string>& warnings, const std::vector<Owner>& owners,
          const std::vector<Crossing>& before, const std::vector<Crossing>& after) {
  if (before.empty()) return;
  const Crossing& first = after.empty() ? before[0] : after[0];
  const Owner& other = owners[first.other_owner];
  std::string what = first.other_owner == first.cloth_owner ? "itself" : text("cloth ", other.cloth);
  if (other.cloth == 0) what = text("body ", other.body);
  warnings.push_back(text("cloth ", owners[first.cloth_owner].cloth, " starts out crossing ", what, " near ",
                          place_text(first.place), ". Of ", before.size(), " such crossings, ",
                          after.empty() ? "all were undone by moving the cloth a little"
                                        : text(after.size(), " could not be undone")));
}

}  // namespace

void add_shape(TangleScene& tangles, const Shape& shape, const Pose& pose, int owner) {
  std::vector<Vector3> points;
  for (size_t k = 0; k < shape.points.size(); ++k) {
    points.emplace_back(pose.to_world(shape.points[k]) -
                        (shape.tracking_errors.empty() ? Vector3::Zero() : shape.tracking_errors[k]));
  }
  if (shape.radius > 0) {
    tangles.rounds.push_back({points.front(), points.back(), shape.radius, owner});
  } else if (shape.type == MUSLIN_SHAPE_PLANE) {
    tangles.half_spaces.push_back(
        {points[0], (points[1] - points[0]).cross(points[2] - points[0]).normalized(), owner});
  } else {
    const int first = static_cast<int>(tangles.points.size());
    for (const Vector3& point : points) {
      tangles.seam_key.push_back(static_cast<int>(tangles.points.size()));
      tangles.points.push_back(point);
    }
    tangles.thickness.resize(tangles.points.size());
    tangles.movable.resize(tangles.points.size());
    for (const Shape::Part& face : shape.parts->faces) {
      const auto [a, b, c] = face.points;
      tangles.rigid.push_back({{first + a, first + b, first + c}, owner});
    }
  }
}

std::vector<Vector3> find_cloth_crossings(const Scene& scene) {
  std::vector<Vector3> places;
  for (const Crossing& crossing : find_crossings(cloths_of(scene, scene.cloths.size())).of_cloth)
    places.push_back(crossing.place);
  return places;
}

std::vector<std::string> check_start(Scene& scene) {
  const std::vector<Owner> owners = scene.owners();
  TangleScene tangles = cloths_of(scene, owners.size());
  auto owner = static_cast<int>(scene.bodies.size());
  for (const Body& body : scene.bodies) {
    for (const Shape& shape : body.shapes) add_shape(tangles, shape, body.pose, owner++);
  }
  tangles.ignores = [&](int cloth, int other) {
    return scene.ignores(owners[cloth], owners[other]) || spares(scene, owners[other], owners[cloth].cloth);
  };

  const Crossings before = untangle(tangles);
  std::vector<std::string> warnings;
  if (!before.of_cloth.empty() || !before.with_bodies.empty()) {
    const Crossings after = find_crossings(tangles);
    warn(warnings, owners, before.of_cloth, after.of_cloth);
    warn(warnings, owners, before.with_bodies, after.with_bodies);
  }
  auto point = tangles.points.begin();
  for (Cloth& cloth : scene.cloths) {
    for (VertexMotion& motion : cloth.motion) motion.position = *point++;
  }
  return warnings;
}

}  // namespace muslin
