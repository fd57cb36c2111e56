#pragma once

#include <span>

#include "tools/common/image.h"
#include "tools/scene/scene.h"

namespace muslin::tools {

/// A three-quarter view from the front (-Y), framed on the cloth and the shapes near it. `positions` holds
/// xyz for the vertices of all cloths, and `poses` one pose for each body. Cloth that may have torn
/// needs the `triangles` of its frame's topology.
Image draw_picture(const Scene& scene, std::span<const float> positions, std::span<const Pose> poses,
                   std::span<const uint32_t> triangles = {});

}  // namespace muslin::tools
