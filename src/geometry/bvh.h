// A bounding volume hierarchy (BVH) of axis-aligned boxes, split at the median.
#pragma once

#include <vector>

#include "src/geometry/closest.h"

namespace muslin {

class Bvh {
 public:
  /// Box `i` is that of triangle `i`.
  explicit Bvh(const Mesh& mesh);

  /// Replaces box `i` and refits the nodes above it.
  void update(int i, const Bounds& box);

  /// Calls `visit(i)` for each box that meets `query`.
  template <class Visit>
  void for_each_in(const Bounds& query, const Visit& visit) const {
    if (!nodes_.empty()) search(0, query, visit);
  }

  /// Calls `visit(i, j)` once for each two boxes that meet.
  template <class Visit>
  void for_each_pair(const Visit& visit) const {
    for (int node = 0; node < std::ssize(nodes_); ++node) {
      if (!nodes_[node].is_leaf()) search_pairs(node + 1, nodes_[node].second, visit);
    }
  }

  /// Calls `visit(i)` for each box whose squared distance from `query` is under `reach_squared`, nearer
  /// branches first. The visits may lower `reach_squared`, which prunes the rest of the search.
  template <class Visit>
  void for_each_near(const Bounds& query, const double& reach_squared, const Visit& visit) const {
    if (!nodes_.empty() && nodes_[0].box.squaredExteriorDistance(query) < reach_squared)
      search_near(0, query, reach_squared, visit);
  }

 private:
  /// A node's first child follows it. Splits are at the median, so the recursions are shallow.
  struct Node {
    Bounds box;
    int second = -1;
    int item = -1;
    int parent = -1;
    [[nodiscard]] bool is_leaf() const { return item >= 0; }
  };
  struct Item {
    Vector3 centre;
    int index;
  };

  int build(const std::vector<Bounds>& boxes, Item* first, Item* last);

  template <class Visit>
  void search(int index, const Bounds& query, const Visit& visit) const {
    const Node& node = nodes_[index];
    if (!node.box.intersects(query)) return;
    if (node.is_leaf()) return visit(node.item);
    search(index + 1, query, visit);
    search(node.second, query, visit);
  }

  template <class Visit>
  void search_pairs(int i, int j, const Visit& visit) const {
    const Node &a = nodes_[i], &b = nodes_[j];
    if (!a.box.intersects(b.box)) return;
    if (a.is_leaf()) return search(j, a.box, [&](int item) { visit(a.item, item); });
    search_pairs(j, i + 1, visit);
    search_pairs(j, a.second, visit);
  }

  template <class Visit>
  void search_near(int index, const Bounds& query, const double& reach_squared, const Visit& visit) const {
    if (nodes_[index].is_leaf()) return visit(nodes_[index].item);
    const auto child = [&](int i) { return std::pair(nodes_[i].box.squaredExteriorDistance(query), i); };
    const auto first = child(index + 1), second = child(nodes_[index].second);
    for (const auto& [distance_squared, i] : {std::min(first, second), std::max(first, second)}) {
      if (distance_squared < reach_squared) search_near(i, query, reach_squared, visit);
    }
  }

  std::vector<Node> nodes_;
  std::vector<int> leaf_of_;
};

struct MeshPoint : ClosestPoint {
  uint32_t triangle;
};

/// The point of a mesh that is closest to `p`, given the mesh's BVH. The search starts from the triangle
/// `guess`, and is quicker the nearer that is. It stops at any triangle within `near_enough`.
MeshPoint closest_point(const Vector3& p, const Mesh& mesh, const Bvh& bvh, uint32_t guess,
                        double near_enough = 0);

}  // namespace muslin
