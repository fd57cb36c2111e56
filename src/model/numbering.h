// The order in which the kernels see the vertices of all cloths.
#pragma once

#include <algorithm>
#include <vector>

#include "src/cloth.h"

namespace muslin {

inline int padded(size_t count) { return static_cast<int>((count + kBlock - 1) / kBlock * kBlock); }

/// Lays out a list for each vertex as rows for each block. set(row, lane, item) fills in an entry of a row
/// that idle(first vertex of the block) has made.
template <class Row>
struct Rows {
  Rows() = default;
  template <class Item, class Idle, class Set>
  Rows(const std::vector<std::vector<Item>>& lists, const Idle& idle, const Set& set) {
    for (int first = 0; first < std::ssize(lists); first += kBlock) {
      for (int lane = 0; lane < kBlock; ++lane) {
        const std::vector<Item>& list = lists[first + lane];
        rows.resize(std::max(rows.size(), start.back() + list.size()), idle(first));
        for (size_t k = 0; k < list.size(); ++k) set(rows[start.back() + k], lane, list[k]);
      }
      start.push_back(static_cast<int>(rows.size()));
    }
  }

  std::vector<int> start{0};
  std::vector<Row> rows;
};

struct Numbering {
  static constexpr int kUnused = -1;

  /// Vertices that are near each other stay together, in runs of any power of two. If `coloured`, that holds
  /// within each colour, and blocks get vertices of like valence, since a block costs as much as its highest.
  Numbering(const std::vector<Cloth>& cloths, bool coloured);

  [[nodiscard]] int vertex_count() const { return colour_start.back(); }

  /// Calls visit(vertex, node) for each vertex of a cloth that a triangle uses.
  template <class Visit>
  void for_each_node(size_t cloth, const Visit& visit) const {
    for (size_t vertex = 0; vertex < node_of[cloth].size(); ++vertex) {
      if (node_of[cloth][vertex] != kUnused) visit(vertex, node_of[cloth][vertex]);
    }
  }

  std::vector<std::vector<int>> node_of;  ///< By cloth and vertex; kUnused where no triangle uses it.
  std::vector<int> colour_start;
  std::vector<int> place;  ///< For each node, its rank in a walk through space that ignores colours.
};

}  // namespace muslin
