// The order in which the kernels see the vertices of all cloths.
#pragma once

#include <vector>

#include "src/cloth.h"

namespace muslin {

inline int padded(size_t count) { return static_cast<int>((count + kBlock - 1) / kBlock * kBlock); }

struct Numbering {
  static constexpr int kUnused = -1;

  /// Groups vertices by colour. Within a colour, those that are near each other stay together, for the
  /// caches' sake, and blocks get vertices of like valence, since a block costs as much as its highest.
  explicit Numbering(const std::vector<Cloth>& cloths);

  [[nodiscard]] int vertex_count() const { return colour_start.back(); }

  std::vector<std::vector<int>> node_of;  ///< By cloth and vertex; kUnused where no triangle uses it.
  std::vector<int> colour_start;
  std::vector<int> place;  ///< For each node, its rank in a walk through space that ignores colours.
};

}  // namespace muslin
