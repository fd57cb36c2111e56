#include "src/tangles/surface.h"

#include <algorithm>
#include <utility>

namespace muslin::tangles {
namespace {

std::vector<Box> boxes_of(const TangleScene& scene, const std::vector<Triangle>& triangles) {
  std::vector<Box> boxes;
  boxes.reserve(triangles.size());
  for (const Triangle& triangle : triangles) boxes.push_back(box_of(corners_of(scene, triangle)));
  return boxes;
}

}  // namespace

Surface::Surface(const TangleScene& scene, const std::vector<Triangle>& list)
    : triangles(list), leading(3 * list.size()), tree(boxes_of(scene, list)) {
  std::vector<std::pair<std::uint64_t, int>> sides(leading.size());
  for (int i = 0; i < std::ssize(sides); ++i) {
    const auto [a, b] = side_of(list[i / 3], i % 3);
    sides[i] = {edge_key(a, b), i};
  }
  std::stable_sort(sides.begin(), sides.end());  // a merge sort: quick on the long runs that meshes have
  for (std::size_t i = 0; i < sides.size(); ++i) {
    leading[sides[i].second] = i == 0 || sides[i].first != sides[i - 1].first;
  }
}

}  // namespace muslin::tangles
