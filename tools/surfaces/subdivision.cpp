#include "tools/surfaces/subdivision.h"

#include <numbers>

namespace muslin::tools {
namespace {

/// A rim that leaves less fabric than this around a vertex has a corner there [rad].
constexpr double kCornerAngle = 0.6 * std::numbers::pi;

/// The masks of one level for one mesh.
class LoopMasks {
 public:
  explicit LoopMasks(const Mesh& mesh) : rings_(mesh.positions.size()) {
    for (const Triangle& triangle : mesh.triangles) {
      Triangle middles{};
      for (size_t k = 0; k < 3; ++k) {
        const uint32_t edge = add_side(triangle[k], triangle[(k + 1) % 3], triangle[(k + 2) % 3]);
        middles[k] = static_cast<uint32_t>(rings_.size()) + edge;
      }
      for (const Triangle& quarter : quarters(triangle, middles)) triangles_.push_back(quarter);
    }
    for (const Edge& edge : edges_) {
      for (const uint32_t end : edge.ends) {
        ++rings_[end].valence;
        if (edge.is_rim()) ++rings_[end].rim_edges;
      }
    }
    add_up_rim_angles(mesh);
  }

  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }

  template <class Value>
  [[nodiscard]] std::vector<Value> apply(const std::vector<Value>& old, const Value& zero) const {
    std::vector<Value> values(old.size(), zero);
    for (const Edge& edge : edges_) {
      const auto [a, b] = edge.ends;
      if (edge.is_rim() || rings_[a].rim_edges == 0) values[a] += old[b] - old[a];
      if (edge.is_rim() || rings_[b].rim_edges == 0) values[b] += old[a] - old[b];
      const Value ends = old[a] + old[b];
      values.push_back(edge.is_rim()
                           ? Value(ends * 0.5)
                           : Value(ends * 0.375 + (old[edge.wings[0]] + old[edge.wings[1]]) * 0.125));
    }
    for (size_t v = 0; v < old.size(); ++v) values[v] = old[v] + values[v] * rings_[v].neighbour_weight();
    return values;
  }

 private:
  static constexpr uint32_t kNoEdge = UINT32_MAX;

  struct Edge {
    std::array<uint32_t, 2> ends{};
    std::array<uint32_t, 2> wings{};
    uint32_t triangle_count = 0;
    uint32_t next = kNoEdge;  ///< With the same lower end.

    [[nodiscard]] bool is_rim() const { return triangle_count != 2; }
  };

  struct Ring {
    uint32_t first_edge = kNoEdge;  ///< Of those whose lower end is this vertex.
    uint32_t valence = 0;
    uint32_t rim_edges = 0;
    double angle = 0;  ///< Only on a rim.

    [[nodiscard]] double neighbour_weight() const {
      if (rim_edges > 0 || valence == 0) return rim_edges == 2 && angle > kCornerAngle ? 0.125 : 0;
      const double term = 0.375 + 0.25 * std::cos(2 * std::numbers::pi / valence);
      return (0.625 - term * term) / valence;
    }
  };

  uint32_t add_side(uint32_t a, uint32_t b, uint32_t wing) {
    if (a > b) std::swap(a, b);
    uint32_t index = rings_[a].first_edge;
    while (index != kNoEdge && edges_[index].ends[1] != b) index = edges_[index].next;
    if (index == kNoEdge) {
      edges_.push_back({.ends = {a, b}, .next = rings_[a].first_edge});
      index = rings_[a].first_edge = static_cast<uint32_t>(edges_.size() - 1);
    }
    Edge& edge = edges_[index];
    edge.wings[edge.triangle_count++ % 2] = wing;
    return index;
  }

  /// In the pattern if there is one, so that a corner stays a corner however the cloth shears.
  void add_up_rim_angles(const Mesh& mesh) {
    for (size_t corner = 0; corner < 3 * mesh.triangles.size(); ++corner) {
      const size_t t = corner / 3, k = corner % 3;
      Ring& ring = rings_[mesh.triangles[t][k]];
      if (ring.rim_edges == 0) continue;
      const std::array<Vector3, 3> points = mesh.uv.empty() ? mesh.corners(mesh.triangles[t]) : mesh.uv[t];
      const Vector3 a = points[(k + 1) % 3] - points[k], b = points[(k + 2) % 3] - points[k];
      ring.angle += std::atan2(a.cross(b).norm(), a.dot(b));
    }
  }

  std::vector<Ring> rings_;
  std::vector<Edge> edges_;
  std::vector<Triangle> triangles_;
};

}  // namespace

Skin subdivide(const Skin& skin) {
  const LoopMasks masks(skin.mesh);
  Skin finer;
  finer.mesh.positions = masks.apply<Vector3>(skin.mesh.positions, Vector3::Zero());
  finer.mesh.triangles = masks.triangles();
  if (!skin.values.empty()) finer.values = masks.apply(skin.values, 0.0);
  if (skin.mesh.uv.empty()) return finer;

  // The masks also slide vertices along the surface. A pattern that did not slide along would look wavy.
  const Mesh flat = cut_along_seams(skin.mesh).mesh;
  const LoopMasks flat_masks(flat);
  const std::vector<Vector3> uv = flat_masks.apply<Vector3>(flat.positions, Vector3::Zero());
  finer.mesh.uv.reserve(finer.mesh.triangles.size());
  for (const auto& [a, b, c] : flat_masks.triangles()) finer.mesh.uv.push_back({uv[a], uv[b], uv[c]});
  return finer;
}

}  // namespace muslin::tools
