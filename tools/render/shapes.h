#pragma once

#include <muslin/muslin.h>

#include "tools/render/surface.h"

namespace muslin::tools {

/// In sizes of the subject, enough to fill any view of it.
inline constexpr double kBackdropReach = 20;

/// A shape of a body at `pose`. A plane becomes a backdrop, which reaches that far to each side of `subject`.
Surface shape_surface(const muslin_shape_def& shape, const Pose& pose, const Bounds& subject,
                      double plane_reach = kBackdropReach);

}  // namespace muslin::tools
