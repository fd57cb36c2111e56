#include "src/io/play/route.h"

#include "src/io/play/schedule.h"

namespace muslin::io {
namespace {

/// Two spots nearer than this [m] give no direction.
constexpr double kShortestLine = 1e-6;

Aim take_aim(const Move& move, const SceneWorld& world, double now) {
  Aim aim{.axis = {0, 0, 1}};
  if (move.to) aim.to = world.locate(*move.to);
  if (!move.about) return aim;
  aim.pivot = world.locate(move.about->point);
  const Vector3 along = move.about->toward ? world.locate(*move.about->toward) - aim.pivot : move.about->axis;
  if (along.norm() < kShortestLine) {
    throw Error(MUSLIN_SIMULATION_FAILED,
                concat(move.place, ".about: at ", now, " s the line's two spots are the same"));
  }
  aim.axis = direction_of(along);
  return aim;
}

}  // namespace

Pose Route::advance(const SceneWorld& world, double now, double end) {
  if (body_->moves.empty()) return body_->motion.pose_at(end);
  auto& [index, start, aim] = state_;
  for (; index < body_->moves.size(); ++index) {
    const Move& move = body_->moves[index];
    if (move.from > now + kSameTime) break;
    if (!aim || move.follows) aim = take_aim(move, world, now);
    if (move.until > end + kSameTime) return pose_in_move(move, start, *aim, end);
    start = pose_in_move(move, start, *aim, move.until);
    aim.reset();
  }
  return start;
}

}  // namespace muslin::io
