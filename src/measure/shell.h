// Measurements of a cloth as a closed surface: its seams welded, its triangles wound alike, its openings
// capped.
#pragma once

#include "src/tangles/surface.h"

namespace muslin::measure {

using Points = std::vector<Vector3>;

/// A scene whose one cloth is this mesh, with no stitches.
TangleScene scene_of(const Mesh& mesh);

/// The cloth's present positions decide which side is its outside, and the order of its openings.
Shell shell_of(const TangleScene& cloth);

/// The range along `forward` of the places where a loop passes the plane through its centre.
double opening_gap(const Points& points, const Loop& loop, const Vector3& normal, const Vector3& forward);

/// The winding number of the shell, with its vertices at `points`, around each of `places`.
std::vector<int> winding_numbers(const Shell& shell, const Points& points, const Points& places);

}  // namespace muslin::measure
