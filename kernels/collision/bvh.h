// Bounding volume hierarchies (BVHs) over primitives. Cloth does not stretch far, so primitives that start
// near each other stay so: the order of the leaves is set once, and a broad phase only refits the boxes.
#pragma once

#include "kernels/data/workspace.h"
#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

struct Box {
  Vec3<float> low = {kFar, kFar, kFar};
  Vec3<float> high = {-kFar, -kFar, -kFar};

  MUSLIN_FN void add(Vec3<float> from, Vec3<float> to) {
    low = lowest(low, from);
    high = highest(high, to);
  }
};

MUSLIN_FN int slots_in_level(const WideBvh& bvh, int level) {
  return (bvh.level_start[level + 1] - bvh.level_start[level]) * kBlock;
}

/// A box that moves along a straight line from now to the horizon. Unlike one box around the whole path, it
/// keeps primitives apart that move together, however fast.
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

template <int kCount>
MUSLIN_FN float least_of(const float* values) {
  return by_halves<kCount>(values, [](float a, float b) { return min(a, b); });
}

template <int kCount>
MUSLIN_FN float greatest_of(const float* values) {
  return by_halves<kCount>(values, [](float a, float b) { return max(a, b); });
}

/// The box around `kCount` of a block's, from `lane` on.
template <int kCount>
MUSLIN_FN MovingBox<float> box_around(const BoxBlock& block, int lane) {
  const auto low = [&](int time, int axis) { return least_of<kCount>(block.low[time][axis] + lane); };
  const auto high = [&](int time, int axis) { return greatest_of<kCount>(block.high[time][axis] + lane); };
  const auto corner = [](const auto& of, int time) {
    return Vec3<float>{of(time, 0), of(time, 1), of(time, 2)};
  };
  return {{corner(low, 0), corner(low, 1)}, {corner(high, 0), corner(high, 1)}};
}

template <class Real>
MUSLIN_FN void store_boxes(BoxBlock& block, int lane, const MovingBox<Real>& box) {
  for (int time = 0; time < 2; ++time) {
    store3(block.low[time], lane, box.low[time]);
    store3(block.high[time], lane, box.high[time]);
  }
}

/// The space within the reach and margin of a pack of primitives. Slots past the end, and those for which
/// is_absent(primitive) holds, get an empty box.
template <class Real, class IsAbsent>
MUSLIN_FN MovingBox<Real> leaf_boxes(const Model& model, const State& state, const WideBvh& bvh, int first,
                                     const IsAbsent& is_absent) {
  int nodes[3][kWidth<Real>];
  float depths[kWidth<Real>];
  float reaches[kWidth<Real>];
  for (int lane = 0; lane < kWidth<Real>; ++lane) {
    const int slot = first + lane < bvh.count ? first + lane : bvh.count - 1;
    const Primitive& primitive = bvh.primitives[slot];
    for (int k = 0; k < 3; ++k) nodes[k][lane] = primitive.node[k];
    depths[lane] = primitive.depth;
    reaches[lane] = slot != first + lane || is_absent(primitive) ? -1 : model.reach[bvh.first_reach + slot];
  }
  const Real depth = load<Real>(depths);
  Vec3<Real> corners[3];
  Real margin = 0;
  for (int k = 0; k < 3; ++k) {
    const ListedPoint<Real> listed = gather<Real>(state.listed_at.data, nodes[k]);
    corners[k] = listed.xyz;
    margin = max(margin, listed.margin);
  }
  const Real border = load<Real>(reaches) + margin;
  const auto is_empty = load<Real>(reaches) < Real(0);
  const auto is_bounded = !is_empty && depth < Real(kFar);
  const Real unbounded = select(is_empty, Real(-kFar), Real(kFar));
  MovingBox<Real> box;
  for (int time = 0; time < 2; ++time) {
    for (int k = 0; time == 1 && k < 3; ++k)
      corners[k] = corners[k] + gather<Real>(state.travel.data, nodes[k]).xyz;
    Vec3<Real> low = lowest(corners[0], lowest(corners[1], corners[2]));
    Vec3<Real> high = highest(corners[0], highest(corners[1], corners[2]));
    if (any(depth > Real(0))) {
      const Vec3<Real> face = cross(corners[1] - corners[0], corners[2] - corners[0]);
      const Vec3<Real> inwards = face * (-depth / norm(face));
      low = lowest(low, low + inwards);
      high = highest(high, high + inwards);
    }
    const Vec3<Real> diagonal = {border, border, border};
    const Vec3<Real> far = {unbounded, unbounded, unbounded};
    box.low[time] = select(is_bounded, low - diagonal, -far);
    box.high[time] = select(is_bounded, high + diagonal, far);
  }
  return box;
}

/// Two moving boxes stay apart if one is beyond the same side of the other at both times.
template <class Real>
MUSLIN_FN auto meet(const MovingBox<Real>& a, const MovingBox<Real>& b) {
  const auto beyond = [](const MovingBox<Real>& upper, const MovingBox<Real>& lower) {
    const auto along = [&](Real Vec3<Real>::*axis) {
      return both(upper.low[0].*axis > lower.high[0].*axis, upper.low[1].*axis > lower.high[1].*axis);
    };
    return either(either(along(&Vec3<Real>::x), along(&Vec3<Real>::y)), along(&Vec3<Real>::z));
  };
  return !either(beyond(a, b), beyond(b, a));
}

template <class Real>
MUSLIN_FN uint32_t overlaps(const BoxBlock& block, const MovingBox<Real>& box) {
  uint32_t bits = 0;
  for (int lane = 0; lane < kBlock; lane += kWidth<Real>)
    bits |= lane_bits(meet(load_boxes<Real>(block, lane), box)) << lane;
  return bits;
}

/// Calls visit(block, bits), in rising order, for the blocks of leaves from slot `first` on that have boxes
/// which pass a test. passes(block) gives a bit for each of a block's boxes.
template <class Test, class Visit>
MUSLIN_FN void traverse_blocks(const BoxBlock* boxes, const WideBvh& bvh, int first, const Test& passes,
                               const Visit& visit) {
  static_assert(kBlock == 16, "a level is four bits of a slot");
  uint32_t pending[kMaxBvhLevels];
  int level = bvh.levels - 1;
  int block = 0;
  for (;;) {
    uint32_t bits = passes(boxes[bvh.level_start[level] + block]);
    const int least = first >> (4 * level);
    if (least / kBlock == block) bits &= ~0U << (least % kBlock);
    if (level == 0) {
      visit(block, bits);
      bits = 0;
    }
    while (bits == 0) {
      if (++level == bvh.levels) return;
      block /= kBlock;
      bits = pending[level];
    }
    pending[level--] = bits & (bits - 1);
    block = block * kBlock + lowest_bit(bits);
  }
}

/// The same with visit(slot) for each of those primitives.
template <class Test, class Visit>
MUSLIN_FN void traverse(const BoxBlock* boxes, const WideBvh& bvh, int first, const Test& passes,
                        const Visit& visit) {
  traverse_blocks(boxes, bvh, first, passes, [&](int block, uint32_t bits) {
    for_each_lane(bits, [&](int lane) { visit(block * kBlock + lane); });
  });
}

}  // namespace muslin::MUSLIN_TARGET
