// The order in which the kernels see the vertices of all cloths.
#pragma once

#include "src/compile/rows.h"
#include "src/scene/cloth.h"

namespace muslin {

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
