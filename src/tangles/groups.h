// Disjoint sets of the numbers 0 to n - 1.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace muslin::tangles {

class Groups {
 public:
  explicit Groups(std::size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }

  /// The lowest member of the group that holds `i`.
  int first(int i) {
    while (parent_[i] != i) i = parent_[i] = parent_[parent_[i]];
    return i;
  }

  void join(int i, int j) {
    const int a = first(i), b = first(j);
    parent_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<int> parent_;
};

}  // namespace muslin::tangles
