// Points and curves in the plane of a cutting pattern.
#pragma once

#include "src/geometry/mesh.h"

namespace muslin::garments {

using Polyline = std::vector<Vector2>;

/// Twice the area of a triangle; negative if it runs clockwise.
inline double signed_area(const Vector2& a, const Vector2& b, const Vector2& c) {
  return cross(b - a, c - a);
}

double length(const Polyline& curve);

/// The number of equal edges, at least one, that comes closest to `cell` along `curve`.
uint32_t edge_count(const Polyline& curve, double cell);

/// `edges` + 1 points at equal distances along `curve`, from its first point to its last.
Polyline divide(const Polyline& curve, uint32_t edges);

}  // namespace muslin::garments
