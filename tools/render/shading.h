#pragma once

#include <span>

#include "tools/common/image.h"
#include "tools/render/raster.h"
#include "tools/render/surface.h"

namespace muslin::tools {

/// Draws matte surfaces in studio light, with shadows around `subject`.
Image render(const Camera& camera, std::span<const Surface> surfaces, const Bounds& subject);

}  // namespace muslin::tools
