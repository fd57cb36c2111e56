// Turns what the queries found into the list of pairs.
#pragma once

#include "kernels/search/query.h"

namespace muslin::MUSLIN_TARGET {

/// Marbles that would overlap at rest count as smaller for each other. Those of one place, as at a tear,
/// never meet.
MUSLIN_FN void size_marbles(const Model& model, PairBlock& block, int lane) {
  constexpr float kShareOfRestDistance = 0.9F;
  const int a = block.node[0][lane];
  const int b = block.node[1][lane];
  const float apart = norm(spread<float>(model.rest_position[a]) - spread<float>(model.rest_position[b]));
  const bool one_cloth = model.rest_position[a].w == model.rest_position[b].w;
  block.separation[lane] =
      min(model.rest_normal[a].w + model.rest_normal[b].w, one_cloth ? apart * kShareOfRestDistance : kFar);
  if (one_cloth && apart < 1e-7F) block.radius[lane] = -1e6F;
}

/// What the last list knew of this pair, if it had it.
MUSLIN_FN KeptPair recall(const State& state, int query, int partner) {
  int low = state.kept_start[query];
  int high = state.kept_start[query + 1];
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (state.kept[middle].partner == partner) return state.kept[middle];
    if (state.kept[middle].partner < partner) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return {};
}

MUSLIN_FN void write_pair(const Job& job, const Find& find) {
  const State& state = job.state;
  const Search& search = job.model.searches[find.search];
  const int pair = state.query_start[search.first_query + find.query] + find.rank;
  PairBlock& block = state.pairs[pair / kBlock];
  const int lane = pair % kBlock;
  const Feature& target = job.model.trees[search.targets].features[find.partner];
  set_nodes(block.node, lane, search, job.model.trees[search.queries].features[find.query], target);
  block.partner[lane] = find.partner;
  block.kind[lane] = static_cast<float>(search.kind);
  block.depth[lane] = target.depth;
  block.owner[lane] = target.owner;
  block.stiffness[lane] = search.stiffness * target.share;

  const Surface& first = state.surfaces[block.node[0][lane]];
  const Surface& second = state.surfaces[block.node[3][lane]];
  block.radius[lane] = first.radius + second.radius;
  block.separation[lane] = find.separation;
  if (search.targets < kBodyPoints) {
    block.body[lane] = 0;
    block.friction[lane] = (first.friction + second.friction) / 2;
    if (search.targets == kClothPoints) size_marbles(job.model, block, lane);
  } else {
    block.body[lane] = state.anchors[target.node[0]].body;
    block.friction[lane] = state.surfaces[target.node[0]].friction;
  }

  const KeptPair kept = recall(state, search.first_query + find.query, find.partner);
  block.memory[lane] = kept.memory;
  block.sticks[lane] = kept.sticks;
  block.stop[lane] = kept.stop;
}

/// Fills the last block with copies of the last pair that can never touch, and that no vertex lists.
MUSLIN_FN void pad_pair(const State& state, int pair, int last) {
  PairBlock& block = state.pairs[pair / kBlock];
  const int lane = pair % kBlock;
  for (auto& nodes : block.node) nodes[lane] = nodes[last % kBlock];
  block.body[lane] = block.body[last % kBlock];
  block.kind[lane] = block.kind[last % kBlock];
  block.depth[lane] = 0;
  block.radius[lane] = -1e6F;
  block.separation[lane] = 1;
  block.friction[lane] = 0;
  block.stiffness[lane] = 0;
  block.memory[lane] = {};
  block.stop[lane] = 0;
}

}  // namespace muslin::MUSLIN_TARGET
