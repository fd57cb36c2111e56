#include "tools/surfaces/subdivision.h"

#include <numbers>

namespace muslin::tools {
namespace {

/// A boundary that leaves less fabric than this around a vertex has a corner there [rad].
constexpr double kCornerAngle = 0.6 * std::numbers::pi;

/// Loop's subdivision stencils for one level of one mesh.
class LoopMasks {
 public:
  explicit LoopMasks(const Mesh& mesh) : rings_(mesh.positions.size()) {
    std::vector<Triangle> middles(mesh.triangles.size());
    for_each_edge(mesh.triangles, [&](std::span<const HalfEdge> sides) {
      for (const HalfEdge& side : sides)
        middles[side.triangle][side.side] = static_cast<uint32_t>(rings_.size() + edges_.size());
      edges_.push_back({{sides[0].from, sides[0].to}, {sides[0].tip, sides.back().tip}, sides.size() != 2});
      for (const uint32_t end : edges_.back().ends) {
        ++rings_[end].valence;
        if (edges_.back().is_boundary) ++rings_[end].boundary_edges;
      }
    });
    for (size_t t = 0; t < middles.size(); ++t) {
      for (const Triangle& quarter : quarters(mesh.triangles[t], middles[t])) triangles_.push_back(quarter);
    }
    add_up_boundary_angles(mesh);
  }

  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }

  template <class Value>
  [[nodiscard]] std::vector<Value> apply(const std::vector<Value>& old, const Value& zero) const {
    std::vector<Value> values(old.size(), zero);
    for (const Edge& edge : edges_) {
      const auto [a, b] = edge.ends;
      if (edge.is_boundary || rings_[a].boundary_edges == 0) values[a] += old[b] - old[a];
      if (edge.is_boundary || rings_[b].boundary_edges == 0) values[b] += old[a] - old[b];
      const Value ends = old[a] + old[b];
      values.push_back(edge.is_boundary
                           ? Value(ends * 0.5)
                           : Value(ends * 0.375 + (old[edge.wings[0]] + old[edge.wings[1]]) * 0.125));
    }
    for (size_t v = 0; v < old.size(); ++v) values[v] = old[v] + values[v] * rings_[v].neighbour_weight();
    return values;
  }

 private:
  struct Edge {
    std::array<uint32_t, 2> ends, wings;
    bool is_boundary;
  };

  struct OneRing {
    uint32_t valence = 0;
    uint32_t boundary_edges = 0;
    double angle = 0;  ///< Only on a boundary.

    [[nodiscard]] double neighbour_weight() const {
      if (boundary_edges > 0 || valence == 0) return boundary_edges == 2 && angle > kCornerAngle ? 0.125 : 0;
      const double term = 0.375 + 0.25 * std::cos(2 * std::numbers::pi / valence);
      return (0.625 - term * term) / valence;
    }
  };

  /// Angles are those of the pattern if there is one, so that a corner stays one however the cloth shears.
  void add_up_boundary_angles(const Mesh& mesh) {
    for (size_t corner = 0; corner < 3 * mesh.triangles.size(); ++corner) {
      const size_t t = corner / 3, k = corner % 3;
      OneRing& ring = rings_[mesh.triangles[t][k]];
      if (ring.boundary_edges == 0) continue;
      ring.angle += corner_angle(mesh.uv.empty() ? mesh.corners(mesh.triangles[t]) : mesh.uv[t], k);
    }
  }

  std::vector<OneRing> rings_;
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
