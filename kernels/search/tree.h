// Bounding volume hierarchies over features. Cloth does not stretch far, so features that start near each
// other stay so: the order of the leaves is set once, and a search only refits the boxes.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

inline constexpr float kFar = 1e30F;

struct Box {
  Vec3<float> low = {kFar, kFar, kFar};
  Vec3<float> high = {-kFar, -kFar, -kFar};

  MUSLIN_FN void add(Vec3<float> from, Vec3<float> to) {
    low = {min(low.x, from.x), min(low.y, from.y), min(low.z, from.z)};
    high = {max(high.x, to.x), max(high.y, to.y), max(high.z, to.z)};
  }
};

MUSLIN_FN int slots_in_level(const Tree& tree, int level) {
  return (tree.level_start[level + 1] - tree.level_start[level]) * kBlock;
}

MUSLIN_FN Box load_box(const BoxBlock* blocks, int slot) {
  const BoxBlock& block = blocks[slot / kBlock];
  return {load3<float>(block.low, slot % kBlock), load3<float>(block.high, slot % kBlock)};
}

MUSLIN_FN void store_box(BoxBlock* blocks, int slot, const Box& box) {
  store3(blocks[slot / kBlock].low, slot % kBlock, box.low);
  store3(blocks[slot / kBlock].high, slot % kBlock, box.high);
}

/// The space that a feature can reach before the next search.
MUSLIN_FN Box swept_box(const State& state, const Feature& feature) {
  if (feature.depth >= kFar) return {{-kFar, -kFar, -kFar}, {kFar, kFar, kFar}};
  Vec3<float> corners[3];
  for (int k = 0; k < 3; ++k) corners[k] = spread<float>(state.position[feature.node[k]]);
  Box box;
  for (int k = 0; k < 3; ++k) {
    const Vec3<float> end = corners[k] + spread<float>(state.travel[feature.node[k]]);
    box.add(corners[k], corners[k]);
    box.add(end, end);
  }
  if (feature.depth > 0) {
    const Vec3<float> face = cross(corners[1] - corners[0], corners[2] - corners[0]);
    const Vec3<float> inwards = face * (-feature.depth / norm(face));
    box.add(box.low + inwards, box.high + inwards);
  }
  const Vec3<float> reach = {feature.reach, feature.reach, feature.reach};
  return {box.low - reach, box.high + reach};
}

/// Sets one box from the feature or the block below it. Slots past the end get an empty box.
MUSLIN_FN void refit(const State& state, const Tree& tree, int level, int slot) {
  Box box;
  if (level == 0) {
    if (slot < tree.count) box = swept_box(state, tree.features[slot]);
  } else if (slot * kBlock < slots_in_level(tree, level - 1)) {
    for (int k = 0; k < kBlock; ++k) {
      const Box child = load_box(state.boxes + tree.level_start[level - 1], slot * kBlock + k);
      box.add(child.low, child.high);
    }
  }
  store_box(state.boxes + tree.level_start[level], slot, box);
}

template <class Real>
MUSLIN_FN uint32_t overlaps(const BoxBlock& block, const Box& box) {
  uint32_t bits = 0;
  for (int lane = 0; lane < kBlock; lane += Lanes<Real>::kWidth) {
    const Vec3<Real> low = load3<Real>(block.low, lane);
    const Vec3<Real> high = load3<Real>(block.high, lane);
    bits |= lane_bits(low.x <= Real(box.high.x) && low.y <= Real(box.high.y) && low.z <= Real(box.high.z) &&
                      high.x >= Real(box.low.x) && high.y >= Real(box.low.y) && high.z >= Real(box.low.z))
            << lane;
  }
  return bits;
}

/// Calls visit(slot), in rising order, for each feature from slot `first` on whose box meets `box`.
template <class Real, class Visit>
MUSLIN_FN void for_each_overlap(const BoxBlock* boxes, const Tree& tree, const Box& box, int first,
                                const Visit& visit) {
  static_assert(kBlock == 16, "a level is four bits of a slot");
  uint32_t pending[kMaxTreeLevels];
  int level = tree.levels - 1;
  int block = 0;
  for (;;) {
    uint32_t bits = overlaps<Real>(boxes[tree.level_start[level] + block], box);
    const int lowest = first >> (4 * level);
    if (lowest / kBlock == block) bits &= ~0U << (lowest % kBlock);
    if (level == 0) {
      for (; bits != 0; bits &= bits - 1) visit(block * kBlock + lowest_bit(bits));
    }
    while (bits == 0) {
      if (++level == tree.levels) return;
      block /= kBlock;
      bits = pending[level];
    }
    pending[level--] = bits & (bits - 1);
    block = block * kBlock + lowest_bit(bits);
  }
}

}  // namespace muslin::MUSLIN_TARGET
