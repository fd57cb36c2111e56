// Points and curves in the plane of a cutting pattern.
#pragma once

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <vector>

namespace muslin::generators {

using Point2 = Eigen::Vector2d;
using Point3 = Eigen::Vector3d;
using Polyline = std::vector<Point2>;
using Triangle = std::array<uint32_t, 3>;

inline double cross(const Point2& a, const Point2& b) { return a.x() * b.y() - a.y() * b.x(); }

/// Twice the area of a triangle; negative if it runs clockwise.
inline double turn(const Point2& a, const Point2& b, const Point2& c) { return cross(b - a, c - a); }

double length(const Polyline& curve);

/// The number of equal edges, at least one, that comes closest to `cell` along `curve`.
uint32_t edge_count(const Polyline& curve, double cell);

/// `edges` + 1 points at equal distances along `curve`, from its first point to its last.
Polyline divide(const Polyline& curve, uint32_t edges);

}  // namespace muslin::generators
