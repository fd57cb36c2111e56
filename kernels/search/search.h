// The phases of a contact search.
#pragma once

#include "kernels/search/pair_list.h"
#include "kernels/stages/settling.h"

namespace muslin::MUSLIN_TARGET {

inline constexpr float kLongestHorizon = 0.03F;  ///< [s]
inline constexpr float kLongestTravel = 40.0F;   ///< In leeways; longer ways take in too many pairs.

/// Saves what the old list knows, and returns how far ahead the new one should look [s]: a little further
/// than the old one lasted.
template <class Executor>
MUSLIN_FN float prepare_search(Executor& executor, const Job& job, const Progress& progress) {
  const State& state = job.state;
  if (executor.leads()) state.control->staged = 0;
  executor.each(progress.pair_count, [&](int pair) {
    const PairBlock& block = state.pairs[pair / kBlock];
    state.kept[pair] = {block.memory[pair % kBlock], block.sticks[pair % kBlock], block.stop[pair % kBlock],
                        block.partner[pair % kBlock]};
    flush_load(state, pair);
  });
  executor.each(job.model.node_count, [&](int node) {
    const float leeway = state.surfaces[node].leeway;
    atomic_max(state.control->fastest,
               bits_of(norm_squared(spread<float>(state.move[node])) / (leeway * leeway)));
  });
  executor.barrier();
  const float h = job.command.substep;
  const float leeways_per_substep = sqrt(float_from(state.control->fastest) + kTiny);
  return max(h, min(min(h * kLongestTravel / leeways_per_substep, kLongestHorizon), 1.5F * progress.age + h));
}

/// The cost of the present list's pairs so far, over that of the search that found them.
MUSLIN_FN float use_of_list(const Job& job, const Progress& progress) {
  constexpr float kSubstepsPerFind = 2.5F;  // a query or a find costs what a pair does in so many
  const auto pairs = static_cast<float>(progress.pair_count);
  return pairs * progress.age /
         (job.command.substep * kSubstepsPerFind * (static_cast<float>(job.model.query_count) + pairs));
}

/// Less leeway makes the list shorter and searches more frequent, and does not change how the cloth moves.
/// This keeps the use of a list near where their sum is least.
MUSLIN_FN float next_leeway_share(const Job& job, const Progress& progress) {
  constexpr float kLeastUse = 1.7F;
  constexpr float kMostUse = 3.3F;
  if (progress.age == 0) return 1;
  const float use = use_of_list(job, progress);
  const float factor = use > kMostUse ? 0.7F : use < kLeastUse ? 1.5F : 1;
  return min(max(progress.leeway_share * factor, kLeastLeewayShare), 1.0F);
}

/// Whether a list that still holds has cost so much that a shorter one would pay.
MUSLIN_FN bool is_too_generous(const Job& job, const Progress& progress) {
  constexpr float kUseForRenewal = 8;
  return progress.leeway_share > kLeastLeewayShare && use_of_list(job, progress) > kUseForRenewal;
}

template <class Executor>
MUSLIN_FN void refit_trees(Executor& executor, const Job& job, float horizon, float leeway_share) {
  const State& state = job.state;
  const float substeps = horizon / job.command.substep;
  executor.each(job.model.node_count, [&](int node) {
    Scalar::store(state.searched_at + node, spread<float>(state.position[node]),
                  state.surfaces[node].leeway * leeway_share);
    Scalar::store(state.travel + node, spread<float>(state.move[node]) * substeps);
  });
  executor.barrier();
  if (executor.leads()) state.control->fastest = 0;
  bool more = true;
  for (int level = 0; more; ++level) {
    more = false;
    for (const Tree& tree : job.model.trees) {
      if (level >= tree.levels) continue;
      executor.each(slots_in_level(tree, level), [&](int slot) { refit(state, tree, level, slot); });
      more |= level + 1 < tree.levels;
    }
    executor.barrier();
  }
}

/// Renews the list of pairs for the present displacements. Returns false, with nothing lost, if the list
/// needs more room than it has.
template <class Executor>
MUSLIN_FN bool search_pairs(Executor& executor, const Job& job, Progress& progress) {
  using Real = typename Executor::Real;
  const Model& model = job.model;
  const State& state = job.state;
  progress.list_valid = 0;
  const float horizon = prepare_search(executor, job, progress);
  const float leeway_share = next_leeway_share(job, progress);
  refit_trees(executor, job, horizon, leeway_share);

  for (int index = 0; index < model.search_count; ++index) {
    executor.each_pack(model.trees[model.searches[index].queries].count,
                       [&](int query) { run_queries<Real>(job, index, query); });
  }
  executor.barrier();
  const int count = executor.exclusive_scan(state.query_start, model.query_count);
  if (count > state.pair_capacity) {
    progress.pairs_needed = count;
    return false;
  }
  executor.each(count, [&](int find) { write_pair(job, staged_finds(state)[find]); });
  executor.barrier();

  executor.each_pack(whole_blocks(count), [&](int pair) { clear_load<Real>(state, pair); });
  executor.each(whole_blocks(count) - count, [&](int k) { pad_pair(state, count + k, count - 1); });
  executor.each(model.query_count + 1,
                [&](int query) { state.kept_start[query] = state.query_start[query]; });
  const auto node_of = [&](int entry) {
    return state.pairs[entry / (4 * kBlock)].node[entry % 4][entry / 4 % kBlock];
  };
  executor.sort_by_key(4 * count, model.node_count, node_of, state.incidence_start, state.incidences,
                       state.sort_scratch);
  progress.pair_count = count;
  progress.list_valid = 1;
  progress.horizon = horizon;
  progress.leeway_share = leeway_share;
  progress.age = 0;
  ++progress.searches;
  return true;
}

}  // namespace muslin::MUSLIN_TARGET
