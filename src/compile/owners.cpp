#include "src/compile/owners.h"

#include "src/compile/records.h"

namespace muslin {
namespace {

std::vector<uint8_t> ignored_pairs(const Scene& scene, const std::vector<Owner>& owners) {
  std::vector<uint8_t> table;
  for (const Owner& one : owners) {
    for (const Owner& other : owners) table.push_back(scene.ignores(one, other) ? 1 : 0);
  }
  return table;
}

}  // namespace

bool is_large(const Body& body) {
  constexpr size_t kMinNodes = 64;
  size_t nodes = 0;
  for (const Shape& shape : body.shapes) {
    if (shape.type == MUSLIN_SHAPE_PLANE) return false;
    nodes += shape.points.size();
  }
  return !body.dynamics && nodes >= kMinNodes;
}

OwnerArrays::OwnerArrays(const Scene& scene, const Numbering& numbering)
    : owners(scene.owners()),
      node_count(numbering.vertex_count()),
      grip_count(static_cast<int>(scene.grippers.size())),
      shape_start{static_cast<int>(scene.bodies.size())},
      has_large_bodies(std::ranges::any_of(scene.bodies, is_large)) {
  int rigid_body_count = 0;
  for (const Body& body : scene.bodies) {
    rigid_body_of.push_back(body.dynamics ? rigid_body_count++ : -1);
    shape_start.push_back(shape_start.back() + static_cast<int>(body.shapes.size()));
    for (const Shape& shape : body.shapes) {
      for (int& node : shape_nodes.emplace_back(shape.points.size())) node = node_count++;
    }
  }
  node_count = padded(node_count);

  for (size_t cloth = 0; cloth < scene.cloths.size(); ++cloth) {
    for (size_t vertex = 0; vertex < numbering.node_of[cloth].size(); ++vertex) {
      const int node = numbering.node_of[cloth][vertex];
      if (node == Numbering::kUnused)
        idle_points.push_back(float3(scene.cloths[cloth].motion[vertex].position));
      given_nodes.push_back(node == Numbering::kUnused ? -static_cast<int>(idle_points.size()) : node);
    }
  }
  scene.for_each_pad([&](const Gripper& gripper, uint32_t bit) {
    pads.resize(owners.size());
    for (size_t k = 0; k < owners.size(); ++k) {
      if (gripper.def.pad == owners[k].body || gripper.def.pad == owners[k].shape) pads[k] |= bit;
    }
  });
  if (!scene.ignored.empty() || !scene.overlapping.empty()) ignored = ignored_pairs(scene, owners);
}

void OwnerArrays::pack(Packer& packer, Topology& topology) const {
  topology.node_count = node_count;
  topology.owner_count = static_cast<int>(owners.size());
  topology.body_count = shape_start.front();
  topology.wrench_count = shape_start.back();
  topology.rigid_body_count = std::ranges::max(rigid_body_of) + 1;
  topology.grip_count = grip_count;
  topology.has_large_bodies = has_large_bodies;
  topology.given_count = static_cast<int>(given_nodes.size());
  topology.ignored = packer.add(ignored);
  topology.pads = packer.add(pads);
  topology.rigid_body_of = packer.add(rigid_body_of);
  topology.shape_start = packer.add(shape_start);
  topology.given_nodes = packer.add(given_nodes);
  topology.idle_points = packer.add(idle_points);
}

}  // namespace muslin
