// Areas and outlines in the plane.
#pragma once

#include <vector>

#include "src/geometry/checks.h"

namespace muslin::measure {

/// A line along which the number of layers changes.
struct Contour {
  Vector2 from, to;
  int layers_to_left;  ///< How many more there are than to its right.
};

/// The area that at least one layer covers. It is exact, but for a few parts in ten million of the bounding
/// box at each place where two contours cross.
double covered_area(std::vector<Contour> contours);

/// Negative within the closed outline, by the even-odd rule.
double distance_to_outline(const std::vector<Vector2>& corners, const Vector2& point);

}  // namespace muslin::measure
