#include "src/solver_memory.h"

#include "kernels/physics/stitch.h"

namespace muslin {
namespace {

Vector3 centre_of(const std::vector<Cloth>& cloths) {
  Eigen::AlignedBox3d box;
  for (const Cloth& cloth : cloths) {
    for (size_t vertex = 0; vertex < cloth.motion.size(); ++vertex) {
      if (cloth.material[vertex].mass > 0) box.extend(cloth.motion[vertex].position);
    }
  }
  return box.center();
}

/// Slides a plane's points to near the cloth, where their rounding tilts it least.
Vector3 slide_towards(const Shape& shape, const Vector3& near) {
  Vector3 shift = Vector3::Zero();
  for (int k = 1; shape.type == MUSLIN_SHAPE_PLANE && k < 3; ++k) {
    const Vector3 along = shape.points[k] - shape.points[0];
    shift += along * along.dot(near - shape.points[0]);
  }
  return shift;
}

}  // namespace

SolverMemory start_afresh(Scene& scene, const Schedule& schedule, std::vector<PairMemory> pairs) {
  SolverMemory memory;
  memory.schedule = schedule;
  memory.origin = centre_of(scene.cloths);
  memory.pairs = std::move(pairs);
  const auto add_node = [&](const Vector3& position) -> NodeMemory& {
    NodeMemory& node = memory.nodes.emplace_back();
    node.position = node.start = record(position);
    node.acceleration = record(Vector3(scene.environment.gravity), 1);
    return node;
  };
  for (const Cloth& cloth : scene.cloths) {
    for (size_t vertex = 0; vertex < cloth.motion.size(); ++vertex) {
      const Vector3 local = cloth.motion[vertex].position - memory.origin;
      NodeMemory& node = add_node(local);
      node.remainder = record(local - xyz(node.position));
      node.velocity = record(cloth.motion[vertex].velocity);
      if (const std::optional<Pin>& pin = cloth.pins[vertex])
        node.aim =
            record(scene.bodies[scene.holder_index(pin->body)].pose.to_world(pin->anchor) - memory.origin);
    }
    for (const auto& [a, b] : cloth.rest->stitches) {
      const double span = (cloth.motion[a].position - cloth.motion[b].position).norm();
      memory.stitch_times.push_back(static_cast<float>(span / scalar::kStitchSpeed));
    }
  }
  for (Body& body : scene.bodies) {
    if (body.dynamics) place_rigid_body(body, memory.origin);
    for (const Shape& shape : body.shapes) {
      const Vector3 shift =
          memory.shifts.emplace_back(slide_towards(shape, body.pose.to_local(memory.origin)));
      for (size_t k = 0; k < shape.points.size(); ++k) {
        const Float4 place = record(body.pose.to_world(shape.points[k] + shift) - memory.origin);
        add_node(xyz(place) - (shape.lags.empty() ? Vector3::Zero() : shape.lags[k])).aim = place;
      }
    }
  }
  return memory;
}

}  // namespace muslin
