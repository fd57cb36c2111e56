// A bounding-volume hierarchy over boxes that move little.
#pragma once

#include <vector>

#include "src/geometry/algebra.h"

namespace muslin::tangles {

using Box = Eigen::AlignedBox3d;

class BoxTree {
 public:
  explicit BoxTree(const std::vector<Box>& boxes);

  /// Replaces box `i` and refits the nodes above it.
  void update(int i, const Box& box);

  /// Calls `visit(i)` for each box that meets `query`.
  template <class Visit>
  void for_each_in(const Box& query, const Visit& visit) const {
    if (!nodes_.empty()) search(0, query, visit);
  }

  /// Calls `visit(i, j)` once for each two boxes that meet.
  template <class Visit>
  void for_each_pair(const Visit& visit) const {
    for (int node = 0; node < std::ssize(nodes_); ++node) {
      if (!nodes_[node].is_leaf()) search_pairs(node + 1, nodes_[node].second, visit);
    }
  }

 private:
  /// A node's first child follows it. Splits are at the median, so the recursions are shallow.
  struct Node {
    Box box;
    int second = -1;
    int item = -1;
    int parent = -1;
    [[nodiscard]] bool is_leaf() const { return item >= 0; }
  };
  struct Item {
    Vector3 centre;
    int index;
  };

  int build(const std::vector<Box>& boxes, Item* first, Item* last);

  template <class Visit>
  void search(int index, const Box& query, const Visit& visit) const {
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

  std::vector<Node> nodes_;
  std::vector<int> leaf_of_;
};

}  // namespace muslin::tangles
