// Brings the BVHs to where the nodes are, and to where they are headed.
#pragma once

#include "kernels/collision/far_bodies.h"

namespace muslin::MUSLIN_TARGET {

/// What a broad phase assumes.
struct Outlook {
  float horizon, margin_fraction;  ///< As in Progress.
  float covered;                   ///< The fraction of the horizon before that is over; 0 if there was none.
  bool is_repeated;  ///< Whether it has run before and found no room. The margins are then set already.
};

/// How far from its assumed path a node ends the substep.
template <class Real>
MUSLIN_FN Vec3<Real> stray_of(const State& state, int node, float covered) {
  return (load<Real>(state.position + node).xyz - load<Real>(state.listed_at + node).xyz) +
         load<Real>(state.displacement + node).xyz - load<Real>(state.travel + node).xyz * Real(covered);
}

/// Restless nodes get wider margins than the rest, so that they neither end a list early nor lengthen it all.
template <class Real>
MUSLIN_FN void assume_path(const Model& model, State& state, int node, const Outlook& outlook) {
  const Real full = load<Real>(model.surfaces + node).margin;
  const Real before = load<Real>(state.listed_at + node).margin;
  Real margin = outlook.is_repeated ? before : full * Real(outlook.margin_fraction);
  if (outlook.covered > 0 && !outlook.is_repeated) {
    const Real wanted = norm(stray_of<Real>(state, node, outlook.covered)) * Real(kMarginPerStray);
    margin = max(margin, min(max(before * Real(kMarginKept), wanted), full));
  }
  store(state.listed_at + node, load<Real>(state.position + node).xyz, margin);
  store(state.travel + node,
        load<Real>(state.displacement + node).xyz * Real(outlook.horizon / model.command.substep));
}

/// Sets the boxes of a pack of leaves. Nothing looks into a block that is clear, unless it is the root.
template <class Real>
MUSLIN_FN void refit_leaves(Task& task, const WideBvh& bvh, int slot, bool may_be_clear) {
  const State& state = task.state;
  if (may_be_clear && bvh.levels > 1 && is_clear(state, bvh, slot / kBlock)) return;
  store_boxes(task.broad_phase.boxes[bvh.level_start[0] + slot / kBlock], slot % kBlock,
              leaf_boxes<Real>(task.model, state, bvh, slot, [&](const Primitive& primitive) {
                return may_be_clear && state.clearings[state.anchors[primitive.node[0]].body].is_clear != 0;
              }));
}

/// The coordinates of a MovingBox.
inline constexpr int kBoxRows = 12;

/// Sets `kRows` coordinates of one box, from `first` on, from the block below it.
template <int kRows>
MUSLIN_FN void refit_branch(Task& task, const WideBvh& bvh, int level, int slot, int first,
                            bool may_be_clear) {
  Array<BoxBlock>& boxes = task.broad_phase.boxes;
  const bool is_empty = slot * kBlock >= slots_in_level(bvh, level - 1) ||
                        (may_be_clear && level == 1 && is_clear(task.state, bvh, slot));
  const BoxBlock& below = boxes[bvh.level_start[level - 1] + (is_empty ? 0 : slot)];
  BoxBlock& own = boxes[bvh.level_start[level] + slot / kBlock];
  for (int row = first; row < first + kRows; ++row) {
    const int time = row / 3 % 2;
    const int axis = row % 3;
    if (row < kBoxRows / 2) {
      own.low[time][axis][slot % kBlock] = is_empty ? kFar : least_of<kBlock>(below.low[time][axis]);
    } else {
      own.high[time][axis][slot % kBlock] = is_empty ? -kFar : greatest_of<kBlock>(below.high[time][axis]);
    }
  }
}

/// Refits the sets that may have far bodies in them, or else all others, and ends a phase.
template <class Executor>
MUSLIN_COLD void refit_sets(Executor& executor, Task& task, bool may_be_clear) {
  const Model& model = task.model;
  bool more = true;
  for (int level = 0; more; ++level) {
    more = false;
    for (int set = 0; set < kPrimitiveSetCount; ++set) {
      const WideBvh& bvh = model.bvhs[set];
      const bool waits = model.has_large_bodies && set >= kBodyPoints && set < kFreePoints;
      if (level >= bvh.levels || waits != may_be_clear) continue;
      if (level == 0) {
        executor.each_pack(slots_in_level(bvh, 0), [&](int slot) {
          refit_leaves<typename Executor::Real>(task, bvh, slot, may_be_clear);
        });
      } else {
        // A GPU has threads to spare, and gives each one row.
        constexpr int kParts = kWidth<typename Executor::Real> == 1 ? kBoxRows : 1;
        executor.each(slots_in_level(bvh, level) * kParts, [&](int part) {
          refit_branch<kBoxRows / kParts>(task, bvh, level, part / kParts, part % kParts, may_be_clear);
        });
      }
      more |= level + 1 < bvh.levels;
    }
    executor.barrier();
  }
}

/// Ends a phase.
template <class Executor>
MUSLIN_FN void refit_bvhs(Executor& executor, Task& task, int substep, Outlook outlook) {
  using Real = typename Executor::Real;
  const Model& model = task.model;
  State& state = task.state;
  executor.each_pack(model.node_count, [&](int first) {
    if (!is_parked(model, state, first)) assume_path<Real>(model, state, first, outlook);
  });
  executor.barrier();
  if (executor.leads()) state.control->fastest = 0;
  refit_sets(executor, task, false);
  if (!model.has_large_bodies) return;

  executor.each(model.body_count,
                [&](int body) { find_clearing<Real>(task, state.clearings[body], body, substep); });
  executor.barrier();
  executor.each_pack(model.node_count, [&](int first) {
    const Clearing& clearing = clearing_of(model, state, first);
    if (clearing.is_far == 0 || clearing.is_clear != 0) return;
    for (int node = first; node < first + kWidth<Real>; ++node) unpark(model.command, state, node, substep);
    assume_path<Real>(model, state, first, {outlook.horizon, 1, 0, false});
  });
  executor.barrier();
  refit_sets(executor, task, true);
}

}  // namespace muslin::MUSLIN_TARGET
