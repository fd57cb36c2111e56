#include "src/runtime/editor.h"
#include "src/scene/grasp.h"

namespace muslin {
namespace {

void check_pad(const Scene& scene, uint32_t pad) {
  bool found = false;
  for (const Body& body : scene.bodies) {
    for (const Shape& shape : body.shapes) {
      if (pad != body.id && pad != shape.id) continue;
      if (shape.type == MUSLIN_SHAPE_PLANE)
        reject("pad ", pad, " is or has a plane, which cloth could never leave");
    }
    found |= pad == body.id || std::any_of(body.shapes.begin(), body.shapes.end(),
                                           [&](const Shape& shape) { return shape.id == pad; });
  }
  if (!found) reject("pad is ", pad, ", but this world has no body or shape with that id");
  const auto pads = std::count_if(scene.grippers.begin(), scene.grippers.end(),
                                  [](const Gripper& other) { return other.def.pad != 0; });
  if (pads == kMaxPads) reject("a world can have at most ", kMaxPads, " grippers with a pad");
}

}  // namespace

muslin_gripper_id Editor::add_gripper(const muslin_gripper_def& def) {
  Gripper gripper(scene_.last_id + 1, def);
  static_cast<void>(scene_.holder_index(def.body));
  if (def.pad != 0) check_pad(scene_, def.pad);
  scene_.grippers.push_back(std::move(gripper));
  instance_.change(Stale::kLayout);
  return ++scene_.last_id;
}

void Editor::remove_gripper(muslin_gripper_id id) {
  const size_t index = scene_.gripper_index(id);
  let_go(id);
  instance_.change(scene_.grippers[index].spared.empty() ? Stale::kLayout : Stale::kStart);
  scene_.grippers.erase(scene_.grippers.begin() + static_cast<std::ptrdiff_t>(index));
}

void Editor::let_go(muslin_gripper_id id) {
  scene_.let_go(id);
  instance_.change(Stale::kAnchors);
}

void Editor::take(Gripper& gripper, const std::vector<ClothVertex>& vertices) {
  if (gripper.def.pad != 0) {
    std::vector<ClothVertex>& spared = gripper.spared;
    spared.insert(spared.end(), vertices.begin(), vertices.end());
    std::sort(spared.begin(), spared.end());
    spared.erase(std::unique(spared.begin(), spared.end()), spared.end());
    instance_.broad_phase_is_due = true;
  }
  if (vertices.empty())
    instance_.diagnostics.warn(closed_on_nothing(scene_, gripper, instance_.diagnostics.totals.time));
  let_go(gripper.id);
  gripper.close();
  const Pose& pose = scene_.bodies[scene_.holder_index(gripper.def.body)].pose;
  for (const auto& [id, vertex] : vertices) {
    Cloth& cloth = scene_.cloths[scene_.cloth_index(id)];
    cloth.pins[vertex] = Pin{gripper.def.body, pose.to_local(cloth.motion[vertex].position), gripper.id};
  }
}

void Editor::close(muslin_gripper_id id) {
  Gripper& gripper = scene_.grippers[scene_.gripper_index(id)];
  instance_.read_all_positions();
  take(gripper, vertices_to_take(scene_, gripper));
}

void Editor::close_on(muslin_gripper_id id, muslin_cloth_id cloth, std::span<const uint32_t> vertices) {
  Gripper& gripper = scene_.grippers[scene_.gripper_index(id)];
  const Cloth& taken = cloth_with(cloth, vertices);
  std::vector<ClothVertex> places;
  for (const uint32_t vertex : vertices) {
    if (taken.is_pinned(vertex)) reject("vertex ", vertex, " is pinned, so a gripper cannot take it");
    if (taken.material[vertex].mass == 0) reject("vertex ", vertex, " is in no triangle");
    places.push_back({cloth, vertex});
  }
  instance_.with_positions(cloth);
  take(gripper, places);
}

void Editor::keep(muslin_gripper_id id, muslin_cloth_id cloth, std::span<const uint32_t> vertices) {
  static_cast<void>(scene_.gripper_index(id));
  Cloth& held = cloth_with(cloth, vertices);
  std::vector<Pin> kept;
  for (const uint32_t vertex : vertices) {
    const std::optional<Pin>& pin = held.pins[vertex];
    if (!pin || pin->gripper != id) reject("gripper ", id, " does not hold vertex ", vertex);
    kept.push_back(*pin);
  }
  let_go(id);
  for (size_t k = 0; k < kept.size(); ++k) held.pins[vertices[k]] = kept[k];
}

void Editor::open(muslin_gripper_id id) {
  scene_.grippers[scene_.gripper_index(id)].state = MUSLIN_GRIPPER_OPEN;
  let_go(id);
}

void Editor::release(muslin_gripper_id id, double interval, uint32_t intervals) {
  Gripper& gripper = scene_.grippers[scene_.gripper_index(id)];
  require_range("interval", interval, kMinTime, kLargestValue);
  require_range("intervals", intervals, 1, kMaxIntervals);
  if (gripper.state != MUSLIN_GRIPPER_CLOSED) return;
  gripper.start_softening(interval, static_cast<int>(intervals));
  instance_.change(Stale::kAnchors);
}

}  // namespace muslin
