#include "src/measure/gauge.h"

#include <algorithm>
#include <numeric>

#include "src/measure/plan_view.h"

namespace muslin::measure {
namespace {

TangleScene placed(const RestShape& rest, const Pose& pose) {
  TangleScene cloth;
  for (const Vector3& point : rest.points) cloth.points.push_back(pose.to_world(point));
  for (const RestTriangle& triangle : rest.triangles) cloth.cloth.push_back({triangle.vertices, 0});
  cloth.seam_key = rest.seam_key;
  cloth.thickness.resize(cloth.points.size());
  cloth.movable.resize(cloth.points.size());
  return cloth;
}

}  // namespace

Gauge::Gauge(const RestShape& rest, const Pose& pose)
    : cloth_(placed(rest, pose)), shell_(cloth_), edges_(rest.edges), rest_lengths_(edges_.size()) {
  std::vector<int> sides(edges_.size());
  for (const RestTriangle& triangle : rest.triangles) {
    for (int k = 0; k < 3; ++k) {
      const auto [low, high] = std::minmax(triangle.vertices[k], triangle.vertices[(k + 1) % 3]);
      const auto edge =
          std::lower_bound(edges_.begin(), edges_.end(), std::array{low, high}) - edges_.begin();
      edge_of_side_.push_back(static_cast<int>(edge));
      const double length = (triangle.flat[k] - triangle.flat[(k + 1) % 3]).norm();
      rest_lengths_[edge] += (length - rest_lengths_[edge]) / ++sides[edge];
    }
  }
}

void Gauge::set_positions(const float* positions, uint32_t vertex_count) {
  if (vertex_count != cloth_.points.size())
    reject("vertex_count is ", vertex_count, ", but the cloth has ", cloth_.points.size(), " vertices");
  cloth_.points = checked_points(positions, vertex_count);
}

muslin_extent Gauge::extent() const {
  tangles::Box box;
  std::vector<int> layers_to_left(edges_.size());
  for (size_t t = 0; t < cloth_.cloth.size(); ++t) {
    const tangles::Corners corners = tangles::corners_of(cloth_, cloth_.cloth[t]);
    box.extend(tangles::box_of(corners));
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
