// Few of the listed pairs can touch in any one substep. Those are copied into a short list of *near* pairs,
// which is all that a solve works with. Afterwards, all listed pairs are checked against what it has found.
#pragma once

#include "kernels/collision/fail_safe.h"

namespace muslin::MUSLIN_TARGET {

/// Writes the separating axes of a pack of listed pairs, and which of them are near. Returns how many are.
template <class Real>
MUSLIN_FN int find_near(const State& state, const ContactCache& contacts, PairWorkspace& work, int pair) {
  const PairBlock& block = contacts.pairs[pair / kBlock];
  const int lane = pair % kBlock;
  if (lane == 0) prefetch(block, &block, &block.sticks);
  const Quad<Real> u = gather_nodes<Real>(state.displacement.data, block.node, lane).xyz;
  const NarrowPhase<Real> found =
      run_narrow_phase(state, block, lane, gather_nodes<Real>(state.position.data, block.node, lane).xyz, u);
  SeparationBlock& out = work.separations[pair / kBlock];
  store(out.axis + lane, found.separating_axis.normal, found.separating_axis.gap);
  store(out.clearance + lane, found.clearance);
  const Vec3<Real> shift = combine(found.acting.weights, u);
  const Real reach = load<Real>(block.contact_distance + lane) * Real(1 + kNearGap) +
                     max(abs(dot(found.acting.normal, shift)), norm(shift) * Real(kClosingPerSliding));
  const uint32_t near = lane_bits(found.end_gap < reach || load<Real>(block.reached + lane) > Real(0));
  work.near_lanes[pair / kWidth<Real>] = near;
  return count_bits(near);
}

/// What a solve needs of a pair. It is read whole before it is written, so that a GPU waits for it once.
struct NearPair {
  int node[4], body, kind;
  float depth, radius, contact_distance, reached, friction, damping, scale;
  ContactForce<float> force;

  MUSLIN_FN NearPair(const PairBlock& from, int lane)
      : node{from.node[0][lane], from.node[1][lane], from.node[2][lane], from.node[3][lane]},
        body(from.body[lane]),
        kind(from.kind[lane]),
        depth(from.depth[lane]),
        radius(from.radius[lane]),
        contact_distance(from.contact_distance[lane]),
        reached(from.reached[lane]),
        friction(from.friction[lane]),
        damping(from.damping[lane]),
        scale(from.scale[lane]),
        force(from.force[lane]) {}

  MUSLIN_FN void write(PairBlock& to, int lane) const {
    for (int k = 0; k < 4; ++k) to.node[k][lane] = node[k];
    to.body[lane] = body;
    to.kind[lane] = kind;
    to.depth[lane] = depth;
    to.radius[lane] = radius;
    to.contact_distance[lane] = contact_distance;
    to.reached[lane] = reached;
    to.friction[lane] = friction;
    to.damping[lane] = damping;
    to.scale[lane] = scale;
    to.force[lane] = force;
  }
};

/// Copies the near pairs at the present displacements, in the order of the long list. It leaves its last
/// phase open.
template <class Executor>
MUSLIN_COLD void select_near_pairs(Executor& executor, Task& task, Progress& progress) {
  using Real = typename Executor::Real;
  PairWorkspace& work = task.pair_work;
  clear_incidences(executor, work, task.model.vertex_count);
  progress.near_count = executor.select_packs(
      whole_blocks(progress.pair_count), work.near_start.data,
      [&](int pair) { return find_near<Real>(task.state, task.contacts, work, pair); },
      [&](int first, int place) {
        for_each_lane(work.near_lanes[first / kWidth<Real>], [&](int k) {
          NearPair(task.contacts.pairs[first / kBlock], first % kBlock + k)
              .write(work.near[place / kBlock], place % kBlock);
          work.origins[place++] = first + k;
        });
      });
  progress.has_all_incidences = false;
}

/// In a later phase. The near pairs can be used in the one that it leaves open, and their incidences after
/// that.
template <class Executor>
MUSLIN_COLD void index_near_pairs(Executor& executor, Task& task, const Progress& progress) {
  Array<PairBlock>& near = task.pair_work.near;
  const int count = progress.near_count;
  executor.each(whole_blocks(count) - count, [&](int k) { pad_pair(near, count + k, count - 1); });
  if (count > 0) list_incidences(executor, task, near, count, task.model.vertex_count);
  executor.lap(kContact);
}

template <class Executor>
MUSLIN_FN void list_near_pairs(Executor& executor, Task& task, Progress& progress) {
  select_near_pairs(executor, task, progress);
  if (progress.near_count > 0) executor.barrier();
  index_near_pairs(executor, task, progress);
}

template <class Real>
MUSLIN_FN void check_pairs(const Task& task, int pair, const Signals& signals) {
  const State& state = task.state;
  const PairBlock& block = task.contacts.pairs[pair / kBlock];
  const SeparationBlock& separation = task.pair_work.separations[pair / kBlock];
  const int lane = pair % kBlock;
  if (lane == 0) prefetch<2>(block, &block, &block.reached);
  const Quad<Real> u = gather_nodes<Real>(state.displacement.data, block.node, lane).xyz;
  const Axis<Real> axis = load<Real>(separation.axis + lane);
  const Real clearance = load<Real>(separation.clearance + lane);
  const uint32_t far = ~task.pair_work.near_lanes[pair / kWidth<Real>];
  const Real pressed = load<Real>(block.contact_distance + lane) * Real(1 - kMissedCompression);
  if ((far & lane_bits(clearance + slab_width(u, axis.normal, load<Real>(block.kind + lane)) < pressed)) !=
      0) {
    const Quad<Real> end = moved(gather_nodes<Real>(state.position.data, block.node, lane).xyz, u, Real(1));
    const Real gap = closest(end, load<Real>(block.kind + lane), load<Real>(block.depth + lane)).distance -
                     load<Real>(block.radius + lane);
    if ((far & lane_bits(gap < pressed)) != 0) signals.raise(kMissedPair);
  }
  for_each_lane(doubtful_lanes(block, lane, axis, clearance, u), [&](int k) {
    const PairMotion motion = follow_pair(state, block, lane + k, 0);
    if (!motion.result.too_close) return;
    signals.raise(kTooClose);
    if (has_dwindled(motion.gap, block.contact_distance[lane + k])) return;
    signals.raise((far >> k & 1U) != 0 ? kMissedPair : kCrosses);
  });
}

/// Ends a phase by checking the displacements of a solve against all listed pairs. Signals says more.
template <class Executor>
MUSLIN_FN Verdict check_motion(Executor& executor, Task& task, Progress& progress) {
  const Signals signals = next_signals(task.state, progress);
  executor.each_pack(whole_blocks(progress.pair_count),
                     [&](int pair) { check_pairs<typename Executor::Real>(task, pair, signals); });
  const bool clear = check_nodes(executor, task.model, task.state, progress, signals);
  executor.lap(kContact);
  if (!progress.pairs_are_valid || signals.raised(kMissedPair)) return Verdict::kNeedsPairs;
  return clear ? Verdict::kClear : Verdict::kTooClose;
}

}  // namespace muslin::MUSLIN_TARGET
