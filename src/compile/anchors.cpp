#include "src/compile/anchors.h"

#include "src/compile/records.h"

namespace muslin {
namespace {

BodyBounds bounds_of_body(const Body& body) {
  if (!is_large(body)) return {};
  Bounds box;
  for (const Shape& shape : body.shapes) {
    if (!shape.target_points.empty()) return {};
    const Vector3 reach = Vector3::Constant(shape.radius + shape.margin + shape.depth);
    for (const Vector3& point : shape.points) box.extend(point - reach).extend(point + reach);
  }
  return {narrow(box.min()), narrow(box.max()), true};
}

}  // namespace

AnchorArrays::AnchorArrays(const Scene& scene, const Numbering& numbering, const OwnerArrays& owners,
                           const Vector3& origin, const ShapeShifts& shifts)
    : anchors(owners.node_count, {{}, kFree}),
      kinematic_target(owners.node_count),
      mobility(owners.node_count) {
  const auto fix = [&](int node, size_t body, const Vector3& anchor) {
    kinematic_target[node] = float3(scene.bodies[body].pose.to_world(anchor) - origin);
    // Body 0 stands at the kernels' origin.
    anchors[node] = {body == 0 ? kinematic_target[node].xyz : narrow(anchor), static_cast<int>(body)};
  };
  for (size_t cloth = 0; cloth < scene.cloths.size(); ++cloth) {
    numbering.for_each_node(cloth, [&](size_t vertex, int node) {
      const std::optional<Pin>& pin = scene.cloths[cloth].pins[vertex];
      if (pin) fix(node, scene.holder_index(pin->body), pin->anchor);
      mobility[node] = pin && scene.is_rigid(*pin) ? 0 : 1;
    });
  }
  auto nodes = owners.shape_nodes.begin();
  for (size_t body = 0; body < scene.bodies.size(); ++body) {
    bounds.push_back(bounds_of_body(scene.bodies[body]));
    for (const Shape& shape : scene.bodies[body].shapes) {
      const Vector3& shift = shifts.at(shape.id);
      for (size_t k = 0; k < shape.points.size(); ++k) fix((*nodes)[k], body, shape.points[k] + shift);
      for (size_t k = 0; k < shape.target_points.size(); ++k) {
        const Float3 travel = float3(shape.target_points[k] - shape.points[k]);
        if (widen(travel.xyz).isZero(0)) continue;
        anchor_travel.resize(owners.node_count);
        anchor_travel[(*nodes)[k]] = travel;
      }
      ++nodes;
    }
  }
  if (!scene.grippers.empty()) add_grasps(scene, numbering, origin);
}

void AnchorArrays::add_grasps(const Scene& scene, const Numbering& numbering, const Vector3& origin) {
  constexpr double kEdgesOfRoom = 2;
  grip_of.assign(anchors.size(), -1);
  spared.resize(anchors.size());
  pad_room.resize(anchors.size());
  pad_boxes.resize(scene.bodies.size());
  for (const Body& body : scene.bodies) {
    const Vector3 zero = body.id == 0 ? origin : Vector3::Zero();
    for (const Shape& shape : body.shapes) {
      const Bounds box = shape.bounds();
      pad_boxes.push_back(
          {narrow(box.min() - zero), narrow(box.max() - zero), static_cast<float>(shape.margin)});
    }
  }
  for (size_t index = 0; index < scene.cloths.size(); ++index) {
    const Cloth& cloth = scene.cloths[index];
    numbering.for_each_node(index, [&](size_t vertex, int node) {
      const std::optional<Pin>& pin = cloth.pins[vertex];
      pad_room[node] =
          static_cast<float>(kEdgesOfRoom * cloth.rest->typical_edge + cloth.material[vertex].thickness);
      if (pin && pin->gripper != 0) grip_of[node] = static_cast<int>(scene.gripper_index(pin->gripper));
    });
    scene.for_each_pad([&](const Gripper& gripper, uint32_t bit) {
      for (const ClothVertex& place : gripper.spared) {
        if (place.cloth == cloth.id) spared[numbering.node_of[index][place.vertex]] |= bit;
      }
    });
  }
}

void adopt_grasps(Scene& scene, const Numbering& numbering, const Vector3& origin,
                  const std::vector<Anchor>& anchors, const std::vector<int>& grip_of,
                  const std::vector<uint32_t>& spared) {
  for (Gripper& gripper : scene.grippers) gripper.spared.clear();
  for (size_t index = 0; index < scene.cloths.size(); ++index) {
    Cloth& cloth = scene.cloths[index];
    numbering.for_each_node(index, [&](size_t vertex, int node) {
      if (!cloth.is_pinned(vertex)) cloth.pins[vertex].reset();
      if (grip_of[node] >= 0) {
        const Gripper& gripper = scene.grippers[grip_of[node]];
        const Vector3 anchor = widen(anchors[node].xyz) + (gripper.def.body == 0 ? origin : Vector3::Zero());
        cloth.pins[vertex] = Pin{gripper.def.body, anchor, gripper.id};
      }
      scene.for_each_pad([&](const Gripper& gripper, uint32_t bit) {
        if ((spared[node] & bit) != 0)
          scene.grippers[scene.gripper_index(gripper.id)].spared.push_back(
              {cloth.id, static_cast<uint32_t>(vertex)});
      });
    });
  }
}

std::vector<GivenWind<float>> given_wind(const Scene& scene, const Numbering& numbering) {
  std::vector<GivenWind<float>> given;
  for (size_t index = 0; index < scene.cloths.size(); ++index) {
    const Cloth& cloth = scene.cloths[index];
    if (cloth.wind.empty()) continue;
    given.resize(numbering.vertex_count());
    numbering.for_each_node(index, [&](size_t vertex, int node) {
      given[node] = {narrow(cloth.wind[vertex]), 1};
    });
  }
  return given;
}

}  // namespace muslin
