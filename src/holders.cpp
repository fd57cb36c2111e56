#include "src/holders.h"

#include <utility>

namespace muslin {
namespace {

/// Calls visit(gripper, its bit) for those that have a pad.
template <class Visit>
void for_each_pad(const Scene& scene, const Visit& visit) {
  uint32_t bit = 1;
  for (const Gripper& gripper : scene.grippers) {
    if (gripper.def.pad == 0) continue;
    visit(gripper, bit);
    bit <<= 1U;
  }
}

}  // namespace

Holders::Holders(DeviceMemory& memory, const Scene& scene, Job& job) : memory_(memory), job_(job) {
  Model& model = job.model;
  State& state = job.state;
  std::vector<int> rigid_body_of;
  rigid_body_of.reserve(scene.bodies.size());
  for (const Body& body : scene.bodies)
    rigid_body_of.push_back(body.dynamics ? model.rigid_body_count++ : -1);
  state.rigid_body_of = memory.copy_of(rigid_body_of);
  state.rigid_bodies = memory.zeros<RigidBody>(model.rigid_body_count);

  model.grip_count = static_cast<int>(scene.grippers.size());
  if (model.grip_count == 0) return;
  state.grips = memory.zeros<Grip>(model.grip_count);
  state.grip_of = memory.zeros<float>(model.node_count);
  state.tethers = memory.zeros<Float4>(model.node_count);

  const std::vector<Owner> owners = scene.owners();
  std::vector<uint32_t> pads;
  for_each_pad(scene, [&](const Gripper& gripper, uint32_t bit) {
    pads.resize(owners.size());
    for (size_t k = 0; k < owners.size(); ++k) {
      if (gripper.def.pad == owners[k].body || gripper.def.pad == owners[k].shape) pads[k] |= bit;
    }
  });
  if (pads.empty()) return;
  model.pads = memory.copy_of(pads);
  spared_.resize(model.vertex_count);
  state.spared = memory.copy_of(spared_);
}

void Holders::write_grasps(const Scene& scene, const Numbering& numbering) {
  if (scene.grippers.empty()) return;
  std::vector<float> grip_of(job_.model.node_count, -1);
  std::vector<uint32_t> spared(spared_.size());
  for (size_t index = 0; index < scene.cloths.size(); ++index) {
    const Cloth& cloth = scene.cloths[index];
    numbering.for_each_node(index, [&](size_t vertex, int node) {
      const std::optional<Pin>& pin = cloth.pins[vertex];
      if (pin && pin->gripper != 0) grip_of[node] = static_cast<float>(scene.gripper_index(pin->gripper));
    });
    for_each_pad(scene, [&](const Gripper& gripper, uint32_t bit) {
      for (const ClothVertex& place : gripper.spared) {
        if (place.cloth == cloth.id) spared[numbering.node_of[index][place.vertex]] |= bit;
      }
    });
  }
  memory_.write(job_.state.grip_of, grip_of);
  memory_.write(job_.state.tethers, std::vector<Float4>(grip_of.size()));
  if (spared == spared_) return;
  memory_.write(job_.state.spared, spared);
  spared_ = std::move(spared);
  spared_changed_ = true;
}

void Holders::start_step(const Scene& scene, const Vector3& origin) {
  std::vector<RigidBody> rigid_bodies;
  auto next_shape = static_cast<int>(scene.bodies.size());
  for (int index = 0; index < std::ssize(scene.bodies); ++index) {
    const Body& body = scene.bodies[index];
    const int first_shape = std::exchange(next_shape, next_shape + static_cast<int>(body.shapes.size()));
    if (!body.dynamics) continue;
    RigidBody& rigid = rigid_bodies.emplace_back(rigid_body_of(body, origin));
    rigid.body = index;
    rigid.first_shape = first_shape;
    rigid.end_shape = next_shape;
  }
  memory_.write(job_.state.rigid_bodies, rigid_bodies);

  std::vector<Grip> grips;
  for (const Gripper& gripper : scene.grippers) {
    grips.push_back(gripper.holds() ? gripper.grip : Grip{});
    job_.command.grips_work |= grips.back().stiffness > 0 || grips.back().max_force > 0;
  }
  memory_.write(job_.state.grips, grips);
  job_.command.search_first = std::exchange(spared_changed_, false);
}

void Holders::read_bodies(std::vector<Body>& bodies, const Vector3& origin) const {
  for (const RigidBody& moved : memory_.read(job_.state.rigid_bodies, job_.model.rigid_body_count))
    adopt(bodies[moved.body], moved, origin);
}

std::vector<Grip> Holders::read_grips() const {
  return memory_.read(job_.state.grips, job_.model.grip_count);
}

}  // namespace muslin
