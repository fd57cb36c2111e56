#pragma once

#include "tools/common/image.h"
#include "tools/render/visible_surfaces.h"

namespace muslin::tools {

/// Draws a drawing's threads and dots over its surfaces. Distant ones are paler.
void draw_marks(const Camera& camera, const Drawing& drawing, const VisibleSurfaces& visible, Image& image);

}  // namespace muslin::tools
