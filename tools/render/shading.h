#pragma once

#include "tools/common/image.h"
#include "tools/render/drawing.h"
#include "tools/render/raster.h"

namespace muslin::tools {

/// Draws matte surfaces in studio light, and the threads and dots over them.
Image render(const Camera& camera, const Drawing& drawing, Effort effort = {});

}  // namespace muslin::tools
