// The phases of a contact search.
#pragma once

#include "kernels/search/pair_list.h"

namespace muslin::MUSLIN_TARGET {

/// Saves what the old list knows, and returns how far ahead the new one should look [s].
template <class Executor>
MUSLIN_FN float prepare_search(Executor& executor, const Job& job, int pair_count) {
  const State& state = job.state;
  executor.each(pair_count, [&](int pair) {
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
  return max(h, min(h * kLongestTravel / leeways_per_substep, kLongestHorizon));
}

template <class Executor>
MUSLIN_FN void refit_trees(Executor& executor, const Job& job, float horizon) {
  const State& state = job.state;
  const float substeps = horizon / job.command.substep;
  executor.each(job.model.node_count, [&](int node) {
    Scalar::store(state.searched_at + node, spread<float>(state.position[node]), state.surfaces[node].leeway);
    Scalar::store(state.travel + node, spread<float>(state.move[node]) * substeps);
  });
  executor.barrier();
  if (executor.leads()) state.control->fastest = 0;
  bool more = true;
  for (int level = 0; more; ++level) {
    more = false;
    for (int set = 0; set < kFeatureSetCount; ++set) {
      const Tree& tree = job.model.trees[set];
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
  const float horizon = prepare_search(executor, job, progress.pair_count);
  refit_trees(executor, job, horizon);

  int count = 0;
  for (int pass = 0; pass < 2; ++pass) {
    const bool write = pass == 1;
    for (int index = 0; index < model.search_count; ++index) {
      const Search& search = model.searches[index];
      executor.each(model.trees[search.queries].count,
                    [&](int query) { run_query<Real>(job, search, query, write); });
    }
    executor.barrier();
    if (write) break;
    count = executor.exclusive_scan(state.query_start, model.query_count);
    if (count > state.pair_capacity) {
      progress.pairs_needed = count;
      return false;
    }
  }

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
  progress.age = 0;
  ++progress.searches;
  return true;
}

}  // namespace muslin::MUSLIN_TARGET
