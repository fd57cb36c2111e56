#include "src/compile/bvh_order.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <bit>
#include <span>

namespace muslin {
namespace {

struct Leaf {
  Eigen::Vector3f centre;  ///< Three times it.
  int primitive;
};

int longest_axis(std::span<const Leaf> run) {
  constexpr size_t kSamples = 256;
  Eigen::AlignedBox3f box;
  for (size_t k = 0; k < run.size(); k += 1 + run.size() / kSamples) box.extend(run[k].centre);
  int axis = 0;
  box.sizes().maxCoeff(&axis);
  return axis;
}

/// Rises with the number, and tells the two zeros apart.
int32_t rank_of(float value) {
  const auto bits = std::bit_cast<int32_t>(value);
  return bits < 0 ? bits ^ INT32_MAX : bits;
}

}  // namespace

void order_as_leaves(std::vector<Primitive>& primitives, const std::vector<Float3>& positions) {
  if (primitives.size() <= kBlock) return;
  std::vector<Leaf> leaves;
  leaves.reserve(primitives.size());
  for (const Primitive& primitive : primitives) {
    const auto corner = [&](int k) { return Eigen::Vector3f::Map(&positions[primitive.node[k]].xyz.x); };
    leaves.push_back(
        {corner(0) + corner(2) + (corner(0) + corner(1)) * 0.5F, static_cast<int>(leaves.size())});
  }
  for (size_t length = std::bit_ceil(leaves.size()); length >= kBlock; length /= 2) {
    for (size_t first = 0; first < leaves.size(); first += length) {
      const std::span run = std::span(leaves).subspan(first, std::min(length, leaves.size() - first));
      const int axis = longest_axis(run);
      std::ranges::stable_sort(run, {}, [&](const Leaf& leaf) { return rank_of(leaf.centre[axis]); });
    }
  }
  const std::vector<Primitive> unordered = primitives;
  std::ranges::transform(leaves, primitives.begin(),
                         [&](const Leaf& leaf) { return unordered[leaf.primitive]; });
}

}  // namespace muslin
