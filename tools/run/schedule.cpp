#include "tools/run/schedule.h"

#include <algorithm>

namespace muslin::tools {
namespace {

/// Times closer than this [s] are the same time: files round them, often to six decimals.
constexpr double kSameTime = 2e-6;

}  // namespace

size_t count_frames(double duration, double fps) {
  return static_cast<size_t>((duration + kSameTime) * fps) + 1;
}

double next_breakpoint(std::span<const Body> bodies, double now, double frame_time) {
  double next = frame_time;
  for (const Body& body : bodies) {
    const auto key = body.motion.first_key_after(now + kSameTime);
    if (key != body.motion.keys.end()) next = std::min(next, key->time);
  }
  return next > frame_time - kSameTime ? frame_time : next;
}

}  // namespace muslin::tools
