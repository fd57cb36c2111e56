// C. Loop, "Smooth subdivision surfaces based on triangles", 1987.
#pragma once

#include "tools/surfaces/skin.h"

namespace muslin::tools {

/// One level of Loop subdivision. Vertices keep their numbers, and triangle t becomes 4t to 4t + 3, in the
/// order of `quarters`. A boundary follows the cubic B-spline of its own vertices, and so does an edge of
/// over two triangles. Sharp corners of a boundary stay where they are. Values and each panel of the pattern
/// are subdivided likewise.
Skin subdivide(const Skin& skin);

/// The four parts of a triangle, given the midpoint of the edge from each corner to the next.
template <class Point>
std::array<std::array<Point, 3>, 4> quarters(const std::array<Point, 3>& corner,
                                             const std::array<Point, 3>& middle) {
  return {{{corner[0], middle[0], middle[2]},
           {middle[0], corner[1], middle[1]},
           {middle[2], middle[1], corner[2]},
           middle}};
}

}  // namespace muslin::tools
