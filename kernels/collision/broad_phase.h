// The broad phase: refits the BVHs, and lists the pairs that could touch before its horizon.
#pragma once

#include "kernels/collision/pair_list.h"
#include "kernels/collision/refit.h"
#include "kernels/collision/shelter.h"
#include "kernels/data/signals.h"
#include "kernels/data/sums.h"
#include "kernels/data/wrenches.h"

namespace muslin::MUSLIN_TARGET {

/// The fraction of the horizon that is over when the present substep ends.
MUSLIN_FN float horizon_covered(const Command& command, const Progress& progress) {
  return min((progress.age + command.substep) / max(progress.horizon, kTiny), 1.0F);
}

/// Whether a node ends the substep further from its assumed path than this fraction of its margin, or is not
/// finite.
template <class Real>
MUSLIN_FN auto has_left_margin(const State& state, int node, float covered, float fraction) {
  const Real margin = load<Real>(state.listed_at + node).margin * Real(fraction);
  return !(norm_squared(stray_of<Real>(state, node, covered)) <= margin * margin);
}

/// Ends a phase that has checked the pairs, by checking the nodes. True if the substep can stand.
template <class Executor>
MUSLIN_FN bool check_nodes(Executor& executor, const Model& model, const State& state, Progress& progress,
                           const Signals& signals) {
  using Real = typename Executor::Real;
  const float covered = horizon_covered(model.command, progress);
  executor.each_node_pack(model, 0, model.node_count, [&](int node) {
    if (is_parked(model, state, node)) return;
    if (any(has_left_margin<Real>(state, node, covered, 1.0F))) signals.raise(kLeftMargin);
    const Real absurd = load<Real>(model.surfaces + node).margin * Real(kAbsurdDisplacement);
    if (any(!(norm_squared(load<Real>(state.displacement + node).xyz) < absurd * absurd)))
      signals.raise(kBlownUp);
  });
  executor.barrier();
  if (signals.raised(kBlownUp)) progress.outcome = Outcome::kBlownUp;
  if (signals.raised(kBlownUp) || signals.raised(kLeftMargin)) progress.pairs_are_valid = false;
  return progress.pairs_are_valid && !signals.raised(kTooClose);
}

/// Sets Control::fastest and Clearing::lags.
MUSLIN_FN void note_motion(const Model& model, State& state, int node) {
  const float margin = model.surfaces[node].margin;
  atomic_max_together(state.control->fastest,
                      bits_of(norm_squared(state.displacement[node].xyz) / (margin * margin)));
  const int body = state.anchors[node].body;
  if (model.has_large_bodies && node >= model.vertex_count && body != kFree &&
      has_tracking_error(model, state, node))
    atomic_store(state.clearings[body].lags, 1);
}

/// Saves the old list's history, and returns how far ahead the new one should look [s]: a little further than
/// the old one lasted.
template <class Executor>
MUSLIN_FN float retire_pairs(Executor& executor, Task& task, const Progress& progress) {
  State& state = task.state;
  if (executor.leads()) state.control->staged = 0;
  executor.each(progress.pair_count, [&](int pair) {
    const PairBlock& block = task.contacts.pairs[pair / kBlock];
    const int lane = pair % kBlock;
    task.broad_phase.history[pair] = {block.force[lane], block.sticks[lane], block.partner[lane],
                                      block.reached[lane]};
    flush_pair_wrench(state, task.contacts, pair);
  });
  executor.each_pack(task.model.node_count, [&](int first) {
    if (is_parked(task.model, state, first)) return;
    for (int node = first; node < first + kWidth<typename Executor::Real>; ++node)
      note_motion(task.model, state, node);
  });
  executor.barrier();
  const float h = task.model.command.substep;
  const float margins_per_substep = sqrt(float_from(state.control->fastest) + kTiny);
  return max(h, min(min(h * kMaxTravel / margins_per_substep, kMaxHorizon), 1.5F * progress.age + h));
}

/// The cost of the present list's pairs so far, over that of the broad phase that found them.
MUSLIN_FN float list_cost(const Model& model, const Progress& progress) {
  const auto pairs = static_cast<float>(progress.pair_count);
  return pairs * progress.age /
         (model.command.substep * kSubstepsPerCandidate * (static_cast<float>(model.query_count) + pairs));
}

/// Narrower margins make the list shorter and broad phases more frequent, and do not change how the cloth
/// moves. This keeps those of the nodes that hold to their paths near where the sum of the two costs is
/// least.
MUSLIN_FN float next_margin_fraction(const Model& model, const Progress& progress) {
  if (progress.age == 0) return 1;
  const float cost = list_cost(model, progress);
  const float factor = cost > kMaxListCost ? 0.7F : cost < kMinListCost ? 1.5F : 1;
  return min(max(progress.margin_fraction * factor, kMinMarginFraction), 1.0F);
}

/// Whether a list that still holds has cost so much that a shorter one would pay.
MUSLIN_FN bool list_is_too_long(const Model& model, const Progress& progress) {
  return progress.margin_fraction > kMinMarginFraction && list_cost(model, progress) > kListCostForRenewal;
}

/// Renews the list of pairs for the present displacements. Returns false, with nothing lost, if the list
/// needs more room than it has.
template <class Executor>
MUSLIN_COLD bool run_broad_phase(Executor& executor, Task& task, Progress& progress) {
  using Real = typename Executor::Real;
  const Model& model = task.model;
  ContactCache& contacts = task.contacts;
  BroadPhaseWorkspace& work = task.broad_phase;
  const float horizon = retire_pairs(executor, task, progress);
  const float margin_fraction = next_margin_fraction(model, progress);
  refit_bvhs(executor, task, progress.substep,
             {horizon, margin_fraction, progress.horizon > 0 ? horizon_covered(model.command, progress) : 0,
              progress.pairs_needed > 0});

  for (int index = 0; index < model.search_count; ++index) executor.run_queries(task, index);
  executor.barrier();
  const int count = executor.exclusive_scan(work.query_start.data, model.query_count);
  if (count > contacts.capacity) {
    progress.pairs_needed = count;
    return false;
  }
  executor.each(count, [&](int k) { write_pair(model, task.state, work, contacts, work.candidates[k]); });
  executor.barrier();
  executor.each(model.query_count, [&](int query) { carry_history(contacts, work, query); });
  executor.barrier();

  executor.each_pack(whole_blocks(count), [&](int pair) { clear_pair_wrench<Real>(contacts, pair); });
  executor.each(whole_blocks(count) - count, [&](int k) { pad_pair(contacts.pairs, count + k, count - 1); });
  executor.each(model.query_count + 1,
                [&](int query) { contacts.query_start[query] = work.query_start[query]; });
  executor.each(model.has_large_bodies ? model.body_count : 0, [&](int body) {
    Clearing& clearing = task.state.clearings[body];
    clearing.is_far = clearing.is_clear;
    clearing.lags = 0;
  });
  renew_shelter(executor, task, progress);
  executor.barrier();
  progress.has_all_incidences = false;
  progress.pair_count = count;
  progress.pairs_needed = 0;
  progress.pairs_are_valid = true;
  progress.horizon = horizon;
  progress.margin_fraction = margin_fraction;
  progress.age = 0;
  if (executor.leads()) ++task.state.control->broad_phases;
  return true;
}

}  // namespace muslin::MUSLIN_TARGET
