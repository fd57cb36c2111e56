// The clearance between a body's shape and a cloth, or the cap of an opening.
#pragma once

#include "src/geometry/mesh.h"
#include "src/scene/shape.h"
#include "src/tangles/tangles.h"

namespace muslin::measure {

/// `cloth` is a scene with one cloth and nothing else.
muslin_clearance clearance(const TangleScene& cloth, const Shape& shape, const Pose& pose);

/// As muslin_gauge_get_cap_crossings counts them.
uint32_t cap_crossings(const Mesh& cap, const Shape& shape, const Pose& pose);

}  // namespace muslin::measure
