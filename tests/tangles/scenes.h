// Sheets and bodies for the tests to tangle.
#pragma once

#include "src/tangles/tangles.h"

namespace muslin::test {

inline constexpr double kThickness = 0.001;
inline constexpr double kEdge = 0.01;

/// Adds `cells` by `cells` squares, cut from a flat sheet of side `cells * kEdge` about the origin and placed
/// by `place(u, v)`.
void add_sheet(TangleScene& scene, int owner, int cells, const std::function<Vector3(double, double)>& place);

/// Adds a level sheet at height `z`.
void add_level_sheet(TangleScene& scene, int owner, int cells, double z);

/// Adds a sheet at the heights `z(u, v)`, turned so that none of its edges lines up with a level sheet's.
void add_turned_sheet(TangleScene& scene, int owner, int cells,
                      const std::function<double(double, double)>& z);

/// Adds a rigid triangle with points of its own.
void add_rigid_triangle(TangleScene& scene, int owner, const std::array<Vector3, 3>& corners);

/// Adds a box whose faces are wound both ways. Unless it is `welded`, no two triangles share a point.
void add_box(TangleScene& scene, int owner, const Vector3& low, const Vector3& high, bool welded = true);

/// A hill of height 1 at the origin.
double hill(double u, double v, double width);

}  // namespace muslin::test
