// When frames are written, and where steps end.
#pragma once

#include <cstddef>

#include "src/io/scene/scene.h"

namespace muslin::io {

/// Times closer than this [s] are the same time: files round them, often to six decimals.
inline constexpr double kSameTime = 2e-6;

/// Frames lie at 0, 1 / fps, ... up to the duration.
size_t count_frames(double duration, double fps);

/// The end of the step that starts at `now`: the next key of a motion file, start or end of a move, or event
/// of a gripper, or else `frame_time`. The library moves bodies straight within a step, so steps are short
/// during a move. None lasts over a second.
double next_breakpoint(const Scene& scene, double now, double frame_time);

}  // namespace muslin::io
