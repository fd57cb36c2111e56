// Distances within a surface and from it to shapes. Whatever crosses is at distance zero.
#pragma once

#include "tests/generators/surface.h"

namespace muslin::testing {

double segment_triangle_distance(const Vector& a, const Vector& b, const Corners& triangle);

/// The least distance between two triangles that share no vertex, or `limit` if that is less.
double least_self_distance(const Surface& surface, double limit);

/// From the surface to a sphere or a capsule; negative if they overlap.
double clearance(const Surface& surface, const muslin_shape_def& shape);

}  // namespace muslin::testing
