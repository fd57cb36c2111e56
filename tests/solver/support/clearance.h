// Whether anything has passed through anything, measured in double precision without the library.
#pragma once

#include "tests/solver/support/world.h"

namespace muslin::test {

/// The least distance between triangles that share no vertex, up to 1 cm. It is zero if any cross.
double least_gap(const std::vector<Cloth>& cloths);

/// From the cloth's middle surface to a sphere or capsule moved by `offset`; negative if they overlap.
double clearance(const Cloth& cloth, const muslin_shape_def& shape, Vector offset = {});

/// 1 inside a garment whose openings are capped, and 0 outside.
double winding_number(const Cloth& cloth, Vector point);

}  // namespace muslin::test
