#include "src/geometry/weld.h"

#include <numeric>
#include <unordered_map>

namespace muslin {
namespace {

// Copies of a vertex differ by no more than the rounding of a file's six or so digits, and by far less than
// an edge.
constexpr double kWeldPerDiagonal = 1e-5;
constexpr double kWeldPerEdge = 0.01;
constexpr double kMinWeldPerDiagonal = 1e-12;

std::vector<bool> find_used(const PolygonMesh& polygons) {
  std::vector<bool> used(polygons.positions.size());
  for (const FaceCorner& corner : polygons.corners) used[corner.vertex] = true;
  return used;
}

double median_side(const PolygonMesh& polygons) {
  std::vector<double> lengths;
  lengths.reserve(polygons.corners.size());
  polygons.for_each_face([&](const PolygonFace&, std::span<const FaceCorner> corners) {
    for (size_t k = 0; k < corners.size(); ++k) {
      lengths.push_back((polygons.positions[corners[k].vertex] -
                         polygons.positions[corners[(k + 1) % corners.size()].vertex])
                            .norm());
    }
  });
  const auto middle = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, middle);
  return *middle;
}

/// Points that are more than `reach` apart, so that a cell holds a bounded number of them.
class PointGrid {
 public:
  PointGrid(const std::vector<Vector3>& points, const Vector3& origin, double reach)
      : points_(points), origin_(origin), reach_(reach) {
    cells_.reserve(points.size());
  }

  /// A point within reach of this one. If there is none, it adds this one and returns it.
  uint32_t find_or_add(uint32_t point) {
    const Cell low = cell_of(points_[point].array() - reach_);
    const Cell high = cell_of(points_[point].array() + reach_);
    for (int64_t x = low[0]; x <= high[0]; ++x) {
      for (int64_t y = low[1]; y <= high[1]; ++y) {
        for (int64_t z = low[2]; z <= high[2]; ++z) {
          if (const auto found = find_in({x, y, z}, points_[point])) return *found;
        }
      }
    }
    cells_.emplace(key_of(cell_of(points_[point])), point);
    return point;
  }

 private:
  using Cell = Eigen::Array<int64_t, 3, 1>;
  static constexpr double kCellPerReach = 8;

  [[nodiscard]] Cell cell_of(const Vector3& p) const {
    // The origin is in the middle of a cell, so that a flat mesh does not lie along the border of two.
    return ((p - origin_) / (kCellPerReach * reach_)).array().round().cast<int64_t>();
  }

  /// Cells that share a key only cost a few more comparisons.
  static uint64_t key_of(const Cell& cell) {
    uint64_t key = 0;
    for (const int64_t index : cell) key = (key + static_cast<uint64_t>(index)) * 0x9e3779b97f4a7c15U;
    return key;
  }

  [[nodiscard]] std::optional<uint32_t> find_in(const Cell& cell, const Vector3& p) const {
    std::optional<uint32_t> first;
    for (auto [entry, end] = cells_.equal_range(key_of(cell)); entry != end; ++entry) {
      if ((points_[entry->second] - p).norm() <= reach_)
        first = std::min(first.value_or(entry->second), entry->second);
    }
    return first;
  }

  const std::vector<Vector3>& points_;
  Vector3 origin_;
  double reach_;
  std::unordered_multimap<uint64_t, uint32_t> cells_;
};

}  // namespace

std::vector<uint32_t> weld(PolygonMesh& polygons, std::span<const VertexPair> stitched) {
  std::vector<uint32_t> target(polygons.positions.size());
  std::iota(target.begin(), target.end(), 0U);
  Bounds box;
  for (const FaceCorner& corner : polygons.corners) box.extend(polygons.positions[corner.vertex]);
  const double diagonal = box.sizes().norm();
  if (!std::isnormal(diagonal)) return target;
  const double reach = std::clamp(kWeldPerEdge * median_side(polygons), kMinWeldPerDiagonal * diagonal,
                                  kWeldPerDiagonal * diagonal);

  const std::vector<bool> used = find_used(polygons);
  PointGrid grid(polygons.positions, box.min(), reach);
  for (uint32_t vertex = 0; vertex < target.size(); ++vertex) {
    if (used[vertex]) target[vertex] = grid.find_or_add(vertex);
  }
  std::vector<bool> stays_apart(target.size());
  for (const auto& [a, b] : stitched) {
    if (std::max(a, b) < target.size() && target[a] == target[b]) stays_apart[target[a]] = true;
  }
  for (uint32_t vertex = 0; vertex < target.size(); ++vertex) {
    if (stays_apart[target[vertex]]) target[vertex] = vertex;
  }
  for (FaceCorner& corner : polygons.corners) corner.vertex = target[corner.vertex];
  return target;
}

void drop_unused_vertices(PolygonMesh& polygons) {
  const std::vector<bool> used = find_used(polygons);
  std::vector<uint32_t> number(used.size());
  uint32_t count = 0;
  for (size_t vertex = 0; vertex < used.size(); ++vertex) {
    if (!used[vertex]) continue;
    polygons.positions[count] = polygons.positions[vertex];
    number[vertex] = count++;
  }
  polygons.positions.resize(count);
  for (FaceCorner& corner : polygons.corners) corner.vertex = number[corner.vertex];
}

}  // namespace muslin
