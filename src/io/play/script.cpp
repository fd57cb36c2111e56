#include "src/io/play/script.h"

#include <algorithm>
#include <tuple>

#include "src/io/play/schedule.h"

namespace muslin::io {
namespace {

/// Two spots nearer than this [m] give no direction.
constexpr double kMinLineLength = 1e-6;

MoveTargets locate_targets(const Move& move, const SceneWorld& world, double now) {
  MoveTargets targets{.axis = {0, 0, 1}};
  if (move.to) targets.to = world.locate(*move.to);
  if (!move.about) return targets;
  targets.pivot = world.locate(move.about->point);
  const Vector3 along =
      move.about->toward ? world.locate(*move.about->toward) - targets.pivot : move.about->axis;
  if (along.norm() < kMinLineLength) {
    throw Error(MUSLIN_SIMULATION_FAILED,
                concat(move.place, ".about: at ", now, " s the line's two spots are the same"));
  }
  targets.axis = direction_of(along);
  return targets;
}

VertexList held_among(const SceneWorld& world, size_t gripper, VertexList list) {
  const std::vector<int32_t> holders = world.holders(list.cloth);
  std::erase_if(list.vertices,
                [&](uint32_t vertex) { return holders[vertex] != static_cast<int32_t>(gripper); });
  return list;
}

/// The held vertices nearest to the subset's spot. All come from the cloth that has the nearest one.
VertexList nearest_held(const SceneWorld& world, size_t gripper, const Subset& subset) {
  muslin_gripper_info info = defaults(muslin_gripper_info_init);
  check(muslin_gripper_get_info(world.get(), world.grippers()[gripper], &info));
  const Vector3 point = subset.near ? world.locate(*subset.near) : load_vector(info.point);
  std::vector<std::tuple<double, size_t, uint32_t>> held;
  for (size_t cloth = 0; cloth < world.scene().cloths.size(); ++cloth) {
    const std::vector<float> positions = world.positions(cloth);
    const std::vector<int32_t> holders = world.holders(cloth);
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

void keep(const SceneWorld& world, size_t gripper, const Subset& subset, Warnings& warnings) {
  const VertexList kept =
      subset.count > 0 ? nearest_held(world, gripper, subset) : held_among(world, gripper, subset.list);
  if (kept.vertices.empty() || count32(kept.vertices) < count32(subset.list.vertices)) {
    warnings.push_back(concat(subset.place, ": gripper ", quote(world.scene().grippers[gripper].name),
                              " holds ",
                              kept.vertices.empty() ? "none" : concat("only ", count32(kept.vertices)),
                              " of the vertices that it is to keep"));
  }
  const muslin_gripper_id id = world.grippers()[gripper];
  check(kept.vertices.empty() ? muslin_gripper_open(world.get(), id)
                              : muslin_gripper_keep(world.get(), id, world.cloths()[kept.cloth],
                                                    kept.vertices.data(), count32(kept.vertices)));
}

}  // namespace

Pose advance(Route& route, const Body& body, const SceneWorld& world, double now, double end) {
  if (body.moves.empty()) return body.motion.pose_at(end);
  auto& [index, start, targets] = route;
  for (; index < body.moves.size(); ++index) {
    const Move& move = body.moves[index];
    if (move.from > now + kSameTime) break;
    if (!targets || move.follows) targets = locate_targets(move, world, now);
    if (move.until > end + kSameTime) return pose_in_move(move, start, *targets, end);
    start = pose_in_move(move, start, *targets, move.until);
    targets.reset();
  }
  return start;
}

void perform(const GripperEvent& event, size_t gripper, const SceneWorld& world, Warnings& warnings) {
  using Action = GripperEvent::Action;
  const Gripper& source = world.scene().grippers[gripper];
  const muslin_gripper_id id = world.grippers()[gripper];
  switch (event.action) {
    case Action::kClose:
      return check(source.list.vertices.empty()
                       ? muslin_gripper_close(world.get(), id)
                       : muslin_gripper_close_on(world.get(), id, world.cloths()[source.list.cloth],
                                                 source.list.vertices.data(), count32(source.list.vertices)));
    case Action::kKeep:
      return keep(world, gripper, event.subset, warnings);
    case Action::kSoften:
      return check(
          muslin_gripper_release(world.get(), id, source.softening_interval, source.softening_steps));
    case Action::kOpen:
      return check(muslin_gripper_open(world.get(), id));
    case Action::kWait:
      return;
  }
}

}  // namespace muslin::io
