#pragma once

#include <span>
#include <vector>

#include "src/geometry/mesh.h"

namespace muslin {

/// Splits a polygon of n >= 3 corners into n - 2 triangles, as indices into `corners`. It may be concave, out
/// of plane, or reach a hole along a doubled edge. A convex one becomes a fan from its first corner.
std::vector<Triangle> triangulate_polygon(std::span<const Vector3> corners);

}  // namespace muslin
