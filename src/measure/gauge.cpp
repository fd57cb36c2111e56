#include "src/measure/gauge.h"

#include <algorithm>
#include <numeric>

#include "src/measure/plan_view.h"

namespace muslin::measure {
namespace {

TangleScene placed(const RestShape& rest, const Pose& pose) {
  Mesh mesh;
  for (const Vector3& point : rest.points) mesh.positions.push_back(pose.to_world(point));
  for (const RestTriangle& triangle : rest.triangles)
    std::ranges::copy(triangle.vertices, mesh.triangles.emplace_back().begin());
  TangleScene cloth = scene_of(mesh);
  cloth.seam_key = rest.seam_key;
  return cloth;
}

}  // namespace

Gauge::Gauge(const RestShape& rest, const Pose& pose)
    : cloth_(placed(rest, pose)), shell_(shell_of(cloth_)), edge_of_side_(3 * rest.triangles.size()) {
  for_each_edge(tangles::mesh_of(cloth_, cloth_.cloth).triangles, [&](std::span<const HalfEdge> sides) {
    double mean = 0, count = 0;
    for (const HalfEdge& side : sides) {
      const std::array<Vector2, 3>& flat = rest.triangles[side.triangle].flat;
      mean += ((flat[side.side] - flat[(side.side + 1) % 3]).norm() - mean) / ++count;
      edge_of_side_[3 * side.triangle + side.side] = static_cast<int>(edges_.size());
    }
    edges_.push_back(rest.edges[edges_.size()]);
    rest_lengths_.push_back(mean);
  });
}

void Gauge::set_positions(const float* positions, uint32_t vertex_count) {
  if (vertex_count != cloth_.points.size())
    reject("vertex_count is ", vertex_count, ", but the cloth has ", cloth_.points.size(), " vertices");
  cloth_.points = checked_points(positions, vertex_count);
}

muslin_extent Gauge::extent() const {
  Bounds box;
  std::vector<int> layers_to_left(edges_.size());
  for (size_t t = 0; t < cloth_.cloth.size(); ++t) {
    const Corners corners = tangles::corners_of(cloth_, cloth_.cloth[t]);
    box.extend(bounds_of(corners));
    const bool anticlockwise = area_normal(corners).z() > 0;
    for (int k = 0; k < 3; ++k) {
      const auto [from, to] = tangles::side_of(cloth_.cloth[t], k);
      layers_to_left[edge_of_side_[3 * t + k]] += anticlockwise == (from < to) ? 1 : -1;
    }
  }
  std::vector<Contour> contours;
  for (size_t edge = 0; edge < edges_.size(); ++edge) {
    const auto [from, to] = edges_[edge];
    if (layers_to_left[edge] != 0)
      contours.push_back({cloth_.points[from].head<2>(), cloth_.points[to].head<2>(), layers_to_left[edge]});
  }
  muslin_extent extent{};
  Vector3::Map(extent.low) = box.min();
  Vector3::Map(extent.high) = box.max();
  extent.footprint = covered_area(std::move(contours));
  return extent;
}

muslin_stretch Gauge::stretch() const {
  std::vector<double> strains(edges_.size());
  for (size_t edge = 0; edge < edges_.size(); ++edge) {
    const auto [a, b] = edges_[edge];
    strains[edge] = (cloth_.points[a] - cloth_.points[b]).norm() / rest_lengths_[edge] - 1;
  }
  muslin_stretch stretch{};
  const auto count = static_cast<double>(strains.size());
  stretch.mean = std::accumulate(strains.begin(), strains.end(), 0.0) / count;
  stretch.least = *std::min_element(strains.begin(), strains.end());
  stretch.greatest = *std::max_element(strains.begin(), strains.end());
  const double rank = 0.99 * (count - 1);
  const auto below = strains.begin() + static_cast<std::ptrdiff_t>(rank);
  std::nth_element(strains.begin(), below, strains.end());
  stretch.percentile_99 =
      std::lerp(*below, *std::min_element(below + 1, strains.end()), rank - std::floor(rank));
  return stretch;
}

muslin_folds Gauge::folds() const {
  if (!torso_) reject("the gauge has no torso: call muslin_gauge_set_torso first");
  return torso_->folds(cloth_.points);
}

}  // namespace muslin::measure
