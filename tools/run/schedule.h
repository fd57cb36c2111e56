// When frames are written, and where steps end.
#pragma once

#include <cstddef>
#include <span>

#include "tools/scene/scene.h"

namespace muslin::tools {

/// Frames lie at 0, 1 / fps, ... up to the duration.
size_t count_frames(double duration, double fps);

/// The end of the step that starts at `now`: the next key of any body's motion, or else `frame_time`. The
/// library moves bodies straight within a step, so this makes them follow their paths exactly.
double next_breakpoint(std::span<const Body> bodies, double now, double frame_time);

}  // namespace muslin::tools
