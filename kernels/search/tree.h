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

/// A box that moves along a straight line from now to the horizon. Unlike one box around the whole way, it
/// keeps features apart that move together, however fast.
template <class Real>
struct MovingBox {
  Vec3<Real> low[2], high[2];
};

template <class Real>
MUSLIN_FN MovingBox<Real> load_boxes(const BoxBlock& block, int lane) {
  return {{load3<Real>(block.low[0], lane), load3<Real>(block.low[1], lane)},
          {load3<Real>(block.high[0], lane), load3<Real>(block.high[1], lane)}};
}

/// The same box in every lane.
template <class Real>
MUSLIN_FN MovingBox<Real> spread(const MovingBox<float>& box) {
  const auto all = [](Vec3<float> v) { return Vec3<Real>{v.x, v.y, v.z}; };
  return {{all(box.low[0]), all(box.low[1])}, {all(box.high[0]), all(box.high[1])}};
}

/// The box around `kCount` of a block's, from `lane` on.
template <int kCount>
MUSLIN_FN MovingBox<float> box_around(const BoxBlock& block, int lane) {
  Box at[2];
  for (int k = lane; k < lane + kCount; ++k) {
    for (int time = 0; time < 2; ++time)
      at[time].add(load3<float>(block.low[time], k), load3<float>(block.high[time], k));
  }
  return {{at[0].low, at[1].low}, {at[0].high, at[1].high}};
}

/// The space within a feature's reach and leeway, when its nodes have gone this share of their travel.
MUSLIN_FN Box box_of(const State& state, const Feature& feature, float share) {
  if (feature.depth >= kFar) return {{-kFar, -kFar, -kFar}, {kFar, kFar, kFar}};
  Vec3<float> corners[3];
  Box box;
  for (int k = 0; k < 3; ++k) {
    corners[k] = spread<float>(state.searched_at[feature.node[k]]) +
                 spread<float>(state.travel[feature.node[k]]) * share;
    box.add(corners[k], corners[k]);
  }
  if (feature.depth > 0) {
    const Vec3<float> face = cross(corners[1] - corners[0], corners[2] - corners[0]);
    const Vec3<float> inwards = face * (-feature.depth / norm(face));
    box.add(box.low + inwards, box.high + inwards);
  }
  const float margin = feature.reach + state.searched_at[feature.node[0]].w;
  const Vec3<float> reach = {margin, margin, margin};
  return {box.low - reach, box.high + reach};
}

/// Sets one box from the feature or the block below it. Slots past the end get an empty box.
MUSLIN_FN void refit(const State& state, const Tree& tree, int level, int slot) {
  BoxBlock& out = state.boxes[tree.level_start[level] + slot / kBlock];
  Box at[2];
  if (level == 0) {
    for (int time = 0; time < 2 && slot < tree.count; ++time)
      at[time] = box_of(state, tree.features[slot], static_cast<float>(time));
  } else if (slot * kBlock < slots_in_level(tree, level - 1)) {
    const MovingBox<float> below = box_around<kBlock>(state.boxes[tree.level_start[level - 1] + slot], 0);
    for (int time = 0; time < 2; ++time) at[time] = {below.low[time], below.high[time]};
  }
  for (int time = 0; time < 2; ++time) {
    store3(out.low[time], slot % kBlock, at[time].low);
    store3(out.high[time], slot % kBlock, at[time].high);
  }
}

/// Two moving boxes stay apart if one is beyond the same side of the other at both times.
template <class Real>
MUSLIN_FN auto meet(const MovingBox<Real>& a, const MovingBox<Real>& b) {
  const auto beyond = [](const MovingBox<Real>& upper, const MovingBox<Real>& lower) {
    const Vec3<Real> now = upper.low[0] - lower.high[0];
    const Vec3<Real> then = upper.low[1] - lower.high[1];
    return max(max(min(now.x, then.x), min(now.y, then.y)), min(now.z, then.z));
  };
  return max(beyond(a, b), beyond(b, a)) <= Real(0);
}

template <class Real>
MUSLIN_FN uint32_t overlaps(const BoxBlock& block, const MovingBox<Real>& box) {
  uint32_t bits = 0;
  for (int lane = 0; lane < kBlock; lane += Lanes<Real>::kWidth)
    bits |= lane_bits(meet(load_boxes<Real>(block, lane), box)) << lane;
  return bits;
}

/// Calls visit(slot), in rising order, for each feature from slot `first` on whose box meets `box`.
template <class Real, class Visit>
MUSLIN_FN void for_each_overlap(const BoxBlock* boxes, const Tree& tree, const MovingBox<Real>& box,
                                int first, const Visit& visit) {
  static_assert(kBlock == 16, "a level is four bits of a slot");
  uint32_t pending[kMaxTreeLevels];
  int level = tree.levels - 1;
  int block = 0;
  for (;;) {
    uint32_t bits = overlaps(boxes[tree.level_start[level] + block], box);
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
