#include "src/io/play/schedule.h"

#include <algorithm>

namespace muslin::io {
namespace {

/// During a move, there are at least this many steps a second.
constexpr double kMoveRate = 120;
/// The longest step [s]. It keeps a step under the library's limit on substeps when frames are far apart.
constexpr double kMaxStep = 1;

/// The next of the times that divide the frame evenly into short enough steps.
double next_tick(double fps, double after, double frame_time) {
  const double tick = 1 / (fps * std::ceil(kMoveRate / fps));
  return frame_time - tick * std::max(std::floor((frame_time - after) / tick), 0.0);
}

}  // namespace

size_t count_frames(double duration, double fps) {
  return static_cast<size_t>((duration + kSameTime) * fps) + 1;
}

double next_breakpoint(const Scene& scene, double now, double frame_time) {
  const double after = now + kSameTime;
  double next = std::min(frame_time, now + kMaxStep);
  for (const Body& body : scene.bodies) {
    const auto key = body.motion.first_key_after(after);
    if (key != body.motion.keys.end()) next = std::min(next, key->time);
    const auto move = std::ranges::upper_bound(body.moves, after, {}, &Move::until);
    if (move == body.moves.end()) continue;
    next = std::min(
        {next, move->until, move->from > after ? move->from : next_tick(scene.fps, after, frame_time)});
  }
  for (const Gripper& gripper : scene.grippers) {
    const auto event = std::ranges::upper_bound(gripper.events, after, {}, &GripperEvent::time);
    if (event != gripper.events.end()) next = std::min(next, event->time);
  }
  return next > frame_time - kSameTime ? frame_time : next;
}

}  // namespace muslin::io
