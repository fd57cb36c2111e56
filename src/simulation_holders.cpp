#include <utility>

#include "src/simulation.h"

namespace muslin {

void Simulation::write_anchors(const Scene& scene) {
  const Layout& layout = *layout_;
  State& state = arrays_.job.state;
  const size_t count = layout.job.model.node_count;
  std::vector<Anchor> anchors(count, {0, 0, 0, kFree});
  std::vector<Float4> aim(count);
  std::vector<Float4> travel(count);
  std::vector<float> mobility(count);
  const auto carry = [&](int node, size_t body, const Vector3& anchor) {
    aim[node] = record(scene.bodies[body].pose.to_world(anchor) - layout.origin);
    const Float4 local = body == 0 ? aim[node] : record(anchor);  // body 0 stands at the kernels' origin
    anchors[node] = {local.x, local.y, local.z, static_cast<int>(body)};
  };
  for (size_t cloth = 0; cloth < scene.cloths.size(); ++cloth) {
    layout.numbering.for_each_node(cloth, [&](size_t vertex, int node) {
      const std::optional<Pin>& pin = scene.cloths[cloth].pins[vertex];
      if (pin) carry(node, scene.holder_index(pin->body), pin->anchor);
      mobility[node] = pin && scene.is_rigid(*pin) ? 0 : 1;
    });
  }
  bool deforms = false;
  for (size_t body = 0; body < scene.bodies.size(); ++body) {
    for (const Shape& shape : scene.bodies[body].shapes) {
      auto [node, shift] = layout.shapes.at(shape.id);
      for (size_t k = 0; k < shape.points.size(); ++k, ++node) {
        carry(node, body, shape.points[k] + shift);
        if (!shape.target_points.empty()) travel[node] = record(shape.target_points[k] - shape.points[k]);
        deforms |= !xyz(travel[node]).isZero(0);
      }
    }
  }
  upload(backend_, state.anchors, anchors);
  upload(backend_, state.aim, aim);
  upload(backend_, state.mobility, mobility);
  if (deforms) upload(backend_, arrays_.anchor_travel, travel);
  state.anchor_travel = deforms ? arrays_.anchor_travel : nullptr;
  if (!scene.grippers.empty()) write_grasps(scene);
}

void Simulation::write_grasps(const Scene& scene) {
  const Numbering& numbering = layout_->numbering;
  const Job& job = arrays_.job;
  std::vector<float> grip_of(job.model.node_count, -1);
  std::vector<uint32_t> spared(job.model.pads == nullptr ? 0 : job.model.vertex_count);
  for (size_t index = 0; index < scene.cloths.size(); ++index) {
    const Cloth& cloth = scene.cloths[index];
    numbering.for_each_node(index, [&](size_t vertex, int node) {
      const std::optional<Pin>& pin = cloth.pins[vertex];
      if (pin && pin->gripper != 0) grip_of[node] = static_cast<float>(scene.gripper_index(pin->gripper));
    });
    scene.for_each_pad([&](const Gripper& gripper, uint32_t bit) {
      for (const ClothVertex& place : gripper.spared) {
        if (place.cloth == cloth.id) spared[numbering.node_of[index][place.vertex]] |= bit;
      }
    });
  }
  upload(backend_, job.state.grip_of, grip_of);
  upload(backend_, job.state.tethers, std::vector<Float4>(grip_of.size()));
  upload(backend_, job.state.spared, spared);
}

void Simulation::write_holders(const Scene& scene) {
  Job& job = arrays_.job;
  std::vector<RigidBody> rigid_bodies;
  int next_shape = job.model.body_count;
  for (int index = 0; index < job.model.body_count; ++index) {
    const Body& body = scene.bodies[index];
    const int first_shape = std::exchange(next_shape, next_shape + static_cast<int>(body.shapes.size()));
    if (!body.dynamics) continue;
    RigidBody& rigid = rigid_bodies.emplace_back(rigid_body_of(body));
    rigid.body = index;
    rigid.first_shape = first_shape;
    rigid.end_shape = next_shape;
  }
  upload(backend_, job.state.rigid_bodies, rigid_bodies);

  std::vector<Grip> grips;
  job.command.grips_work = false;
  for (const Gripper& gripper : scene.grippers) {
    grips.push_back(gripper.holds() ? gripper.grip : Grip{});
    job.command.grips_work |= grips.back().stiffness > 0 || grips.back().max_force > 0;
  }
  upload(backend_, job.state.grips, grips);
}

void Simulation::read_bodies(std::vector<Body>& bodies) const {
  const Job& job = arrays_.job;
  for (const RigidBody& moved : std::span(in_summary(job.state.rigid_bodies), job.model.rigid_body_count))
    adopt(bodies[moved.body], moved, origin());
}

std::span<const Grip> Simulation::read_grips() const {
  return {in_summary(arrays_.job.state.grips), static_cast<size_t>(arrays_.job.model.grip_count)};
}

}  // namespace muslin
