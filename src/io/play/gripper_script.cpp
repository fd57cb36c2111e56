#include "src/io/play/gripper_script.h"

#include <tuple>

#include "src/io/play/schedule.h"

namespace muslin::io {

void GripperScript::catch_up(double now, Warnings& warnings) {
  for (size_t g = 0; g < done_.size(); ++g) {
    const std::vector<GripperEvent>& events = scene_.grippers[g].events;
    for (; done_[g] < events.size() && events[done_[g]].time <= now + kSameTime; ++done_[g]) {
      perform(g, events[done_[g]], warnings);
    }
  }
}

void GripperScript::perform(size_t gripper, const GripperEvent& event, Warnings& warnings) {
  using Action = GripperEvent::Action;
  const Gripper& source = scene_.grippers[gripper];
  const muslin_gripper_id id = world_.grippers()[gripper];
  switch (event.action) {
    case Action::kClose:
      return check(source.list.vertices.empty()
                       ? muslin_gripper_close(world_.get(), id)
                       : muslin_gripper_close_on(world_.get(), id, world_.cloths()[source.list.cloth],
                                                 source.list.vertices.data(), count32(source.list.vertices)));
    case Action::kKeep:
      return keep(gripper, event.subset, warnings);
    case Action::kSoften:
      return check(
          muslin_gripper_release(world_.get(), id, source.softening_interval, source.softening_steps));
    case Action::kOpen:
      return check(muslin_gripper_open(world_.get(), id));
    case Action::kWait:
      return;
  }
}

void GripperScript::keep(size_t gripper, const Subset& subset, Warnings& warnings) {
  const VertexList kept = subset.count > 0 ? nearest_held(gripper, subset) : held_among(gripper, subset.list);
  if (kept.vertices.empty() || count32(kept.vertices) < count32(subset.list.vertices)) {
    warnings.push_back(concat(subset.place, ": gripper ", quote(scene_.grippers[gripper].name), " holds ",
                              kept.vertices.empty() ? "none" : concat("only ", count32(kept.vertices)),
                              " of the vertices that it is to keep"));
  }
  const muslin_gripper_id id = world_.grippers()[gripper];
  check(kept.vertices.empty() ? muslin_gripper_open(world_.get(), id)
                              : muslin_gripper_keep(world_.get(), id, world_.cloths()[kept.cloth],
                                                    kept.vertices.data(), count32(kept.vertices)));
}

VertexList GripperScript::held_among(size_t gripper, VertexList list) const {
  const std::vector<int32_t> holders = world_.holders(list.cloth);
  std::erase_if(list.vertices,
                [&](uint32_t vertex) { return holders[vertex] != static_cast<int32_t>(gripper); });
  return list;
}

/// The held vertices nearest to the subset's spot. All come from the cloth that has the nearest one.
VertexList GripperScript::nearest_held(size_t gripper, const Subset& subset) const {
  muslin_gripper_info info = defaults(muslin_gripper_info_init);
  check(muslin_gripper_get_info(world_.get(), world_.grippers()[gripper], &info));
  const Vector3 point = subset.near ? world_.locate(*subset.near) : load_vector(info.point);
  std::vector<std::tuple<double, size_t, uint32_t>> held;
  for (size_t cloth = 0; cloth < scene_.cloths.size(); ++cloth) {
    const std::vector<float> positions = world_.positions(cloth);
    const std::vector<int32_t> holders = world_.holders(cloth);
    for (uint32_t vertex = 0; vertex < holders.size(); ++vertex) {
      if (holders[vertex] != static_cast<int32_t>(gripper)) continue;
      held.emplace_back((load_vector(&positions[size_t{3} * vertex]) - point).norm(), cloth, vertex);
    }
  }
  std::ranges::sort(held);
  VertexList nearest;
  for (const auto& [distance, cloth, vertex] : held) {
    if (nearest.vertices.empty()) nearest.cloth = cloth;
    if (cloth == nearest.cloth && count32(nearest.vertices) < subset.count)
      nearest.vertices.push_back(vertex);
  }
  return nearest;
}

}  // namespace muslin::io
