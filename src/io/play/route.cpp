#include "src/io/play/route.h"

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

}  // namespace

Pose Route::advance(const SceneWorld& world, double now, double end) {
  if (body_->moves.empty()) return body_->motion.pose_at(end);
  auto& [index, start, targets] = state_;
  for (; index < body_->moves.size(); ++index) {
    const Move& move = body_->moves[index];
    if (move.from > now + kSameTime) break;
    if (!targets || move.follows) targets = locate_targets(move, world, now);
    if (move.until > end + kSameTime) return pose_in_move(move, start, *targets, end);
    start = pose_in_move(move, start, *targets, move.until);
    targets.reset();
  }
  return start;
}

}  // namespace muslin::io
