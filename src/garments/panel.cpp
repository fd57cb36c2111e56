#include "src/garments/panel.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "src/garments/triangulation.h"
#include "src/geometry/closest.h"

namespace muslin::garments {
namespace {

constexpr double kColumnSpacing = std::numbers::sqrt3 / 2;  // in cells
constexpr double kMargin = 0.55;        // in cells: lattice points any nearer to the outline are left out
constexpr double kSpringLength = 1.15;  // in cells
constexpr double kSmoothingStep = 0.6;
constexpr int kSmoothingRounds = 24;

using Segment = std::array<Vector2, 2>;

/// The outline's edges that come within `margin` of the vertical line through `x`.
std::vector<Segment> edges_near(const Polyline& outline, double x, double margin) {
  std::vector<Segment> edges;
  for (size_t i = 0; i < outline.size(); ++i) {
    const Vector2& a = outline[i];
    const Vector2& b = outline[(i + 1) % outline.size()];
    if (std::min(a.x(), b.x()) <= x + margin && std::max(a.x(), b.x()) >= x - margin) edges.push_back({a, b});
  }
  return edges;
}

bool well_inside(const std::vector<Segment>& edges, const Vector2& point, double margin) {
  bool inside = false;
  for (const auto& [a, b] : edges) {
    if (distance_to_segment(point, a, b) < margin) return false;
    const bool spans = (a.x() <= point.x()) != (b.x() <= point.x());
    if (spans && (signed_area(a, b, point) > 0) == (a.x() < b.x())) inside = !inside;
  }
  return inside;
}

/// Lattice points inside the outline. Columns and rows are fitted to its bounding box, so that straight
/// sides along the warp need no irregular triangles. Coarse sublattices come first: added in that order,
/// each point disturbs only a few triangles.
Polyline lattice_inside(const Polyline& outline, double cell) {
  Eigen::AlignedBox2d box;
  for (const Vector2& point : outline) box.extend(point);
  const uint32_t columns = edge_count({box.min(), {box.max().x(), box.min().y()}}, kColumnSpacing * cell);
  const uint32_t rows = edge_count({box.min(), {box.min().x(), box.max().y()}}, cell);
  const Vector2 spacing = box.sizes().cwiseQuotient(Vector2(columns, rows));

  std::vector<Polyline> levels(std::bit_width(columns));
  for (uint32_t column = 1; column < columns; ++column) {
    const double x = box.min().x() + spacing.x() * column;
    const std::vector<Segment> edges = edges_near(outline, x, kMargin * cell);
    for (uint32_t row = 0; row <= rows; ++row) {
      const Vector2 point(x, box.min().y() + spacing.y() * (row + (column % 2 == 0 ? 0.0 : 0.5)));
      if (well_inside(edges, point, kMargin * cell)) levels[std::countr_zero(column | row)].push_back(point);
    }
  }
  Polyline points;
  for (size_t level = levels.size(); level-- > 0;) {
    points.insert(points.end(), levels[level].begin(), levels[level].end());
  }
  return points;
}

/// A step towards the balance of springs on a vertex's edges. The springs are a little longer than a cell
/// and stiffen as they shorten, so the shortest edges, which set the time step, gain most.
Vector2 better_place(const Triangulation& mesh, uint32_t vertex, double cell) {
  const Vector2& point = mesh.points()[vertex];
  Vector2 push = Vector2::Zero();
  double total_stiffness = 0;
  mesh.for_each_around(vertex, [&](const Vector2& neighbour, const Vector2& /*next_neighbour*/) {
    const double squeeze = kSpringLength * cell / (point - neighbour).norm();
    const double stiffness = squeeze * squeeze * squeeze;
    push += stiffness * (squeeze - 1) * (point - neighbour);
    total_stiffness += stiffness;
  });
  return point + kSmoothingStep * push / total_stiffness;
}

}  // namespace

Panel fill_panel(const Polyline& outline, double cell) {
  Triangulation mesh(outline);
  for (const Vector2& point : lattice_inside(outline, cell)) mesh.insert(point);
  for (int round = 0; round < kSmoothingRounds; ++round) {
    for (auto vertex = static_cast<uint32_t>(outline.size()); vertex < mesh.points().size(); ++vertex) {
      mesh.try_move(vertex, better_place(mesh, vertex, cell));
    }
    mesh.restore_delaunay();
  }
  return {mesh.points(), mesh.triangles()};
}

}  // namespace muslin::garments
