#pragma once

#include <muslin/muslin.h>

#include "tools/render/surface.h"

namespace muslin::tools {

/// A shape of a body at `pose`. A plane becomes a backdrop that fills any view of `subject`.
Surface shape_surface(const muslin_shape_def& shape, const Pose& pose, const Bounds& subject);

}  // namespace muslin::tools
