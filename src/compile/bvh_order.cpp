#include "src/compile/bvh_order.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <bit>
#include <span>

namespace muslin {
namespace {

struct Leaf {
  Eigen::Vector3f centre;  ///< Three times it.
  int group;
};

/// Rises with the number, and tells the two zeros apart.
uint32_t rank_of(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  return std::signbit(value) ? ~bits : bits | 1U << 31U;
}

/// The low half of a key is its leaf's index. This sets the high half to the leaf's place along the run's
/// longest axis, after its group if the run has several.
void rank_along(std::span<uint64_t> run, const std::vector<Leaf>& leaves) {
  const auto leaf_of = [&](uint64_t key) -> const Leaf& { return leaves[static_cast<uint32_t>(key)]; };
  Eigen::AlignedBox3f box;
  int first_group = INT32_MAX;
  int last_group = 0;
  for (const uint64_t key : run) {
    box.extend(leaf_of(key).centre);
    first_group = std::min(first_group, leaf_of(key).group);
    last_group = std::max(last_group, leaf_of(key).group);
  }
  int axis = 0;
  box.sizes().maxCoeff(&axis);
  const auto group_bits = std::bit_width(static_cast<uint32_t>(last_group - first_group));
  for (uint64_t& key : run) {
    const auto group = static_cast<uint64_t>(leaf_of(key).group - first_group);
    const uint64_t rank = (group << 32U | rank_of(leaf_of(key).centre[axis])) >> group_bits;
    key = rank << 32U | static_cast<uint32_t>(key);
  }
}

}  // namespace

void order_as_leaves(std::vector<Primitive>& primitives, const std::vector<Float3>& positions,
                     const std::vector<int>& groups) {
  if (primitives.size() <= kBlock) return;
  std::vector<Leaf> leaves;
  std::vector<uint64_t> keys;
  for (const Primitive& primitive : primitives) {
    const auto corner = [&](int k) { return Eigen::Vector3f::Map(&positions[primitive.node[k]].xyz.x); };
    keys.push_back(leaves.size());
    leaves.push_back({corner(0) + corner(2) + (corner(0) + corner(1)) * 0.5F, groups[primitive.owner]});
  }
  for (size_t length = std::bit_ceil(keys.size()); length >= kBlock; length /= 2) {
    for (size_t first = 0; first < keys.size(); first += length) {
      const std::span run = std::span(keys).subspan(first, std::min(length, keys.size() - first));
      rank_along(run, leaves);
      if (length == kBlock) {
        std::ranges::sort(run);
      } else if (run.size() > length / 2) {
        std::ranges::nth_element(run, run.begin() + static_cast<std::ptrdiff_t>(length / 2));
      }
    }
  }
  const std::vector<Primitive> unordered = primitives;
  std::ranges::transform(keys, primitives.begin(),
                         [&](uint64_t key) { return unordered[static_cast<uint32_t>(key)]; });
}

}  // namespace muslin
