#pragma once

#include <span>
#include <vector>

#include "src/geometry/mesh.h"

namespace muslin::tools {

/// A point of a cubic grid. Its coordinates run from 1 to below kGridSize - 1.
using GridPoint = uint64_t;

inline constexpr int kGridBits = 20;
inline constexpr GridPoint kGridSize = GridPoint{1} << kGridBits;
/// Added to a point, these give its neighbours along X, Y and Z.
inline constexpr std::array<GridPoint, 3> kGridSteps{1, kGridSize, kGridSize << kGridBits};

struct Isosurface {
  /// For each vertex, the ends of the grid's edge that it lies on. One is inside and the other outside.
  std::vector<std::array<GridPoint, 2>> edges;
  std::vector<Triangle> triangles;  ///< They face outwards.
};

/// The surface around a set of points. Every edge of it belongs to exactly two triangles. Points that lie
/// diagonally across a cube's face count as joined, which keeps thin sheets whole.
Isosurface march_cubes(std::span<const GridPoint> inside);

}  // namespace muslin::tools
