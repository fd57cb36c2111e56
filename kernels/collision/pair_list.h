// Turns the broad phase's candidates into the list of pairs.
#pragma once

#include "kernels/collision/query.h"

namespace muslin::MUSLIN_TARGET {

/// Points that would overlap at rest count as smaller for each other. Those of one place, as at a tear, never
/// meet.
MUSLIN_FN void size_point_pair(const Model& model, PairBlock& block, int lane, bool of_one_cloth) {
  constexpr float kFractionOfRestDistance = 0.9F;
  const int a = block.node[0][lane];
  const int b = block.node[1][lane];
  const float apart = norm(model.rest_position[a].xyz - model.rest_position[b].xyz);
  block.contact_distance[lane] = min(model.point_radius[a] + model.point_radius[b],
                                     of_one_cloth ? apart * kFractionOfRestDistance : kFar);
  if (of_one_cloth && apart < 1e-7F) block.radius[lane] = -1e6F;
}

/// What the list before knew of this pair, if it had it.
MUSLIN_FN PairHistory find_history(const ContactCache& contacts, const BroadPhaseWorkspace& work, int query,
                                   int partner) {
  int low = contacts.query_start[query];
  int high = contacts.query_start[query + 1];
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (work.history[middle].partner == partner) return work.history[middle];
    if (work.history[middle].partner < partner) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return {};
}

MUSLIN_FN void write_pair(const Model& model, const State& state, const BroadPhaseWorkspace& work,
                          ContactCache& contacts, const Candidate& candidate) {
  const PairSearch& search = model.searches[candidate.search];
  const int pair = work.query_start[search.first_query + candidate.query] + candidate.rank;
  PairBlock& block = contacts.pairs[pair / kBlock];
  const int lane = pair % kBlock;
  const Primitive& query = model.bvhs[search.queries].primitives[candidate.query];
  const Primitive& target = model.bvhs[search.targets].primitives[candidate.partner];
  set_nodes(block.node, lane, search, query, target);
  block.partner[lane] = candidate.partner;
  block.kind[lane] = search.kind;
  block.depth[lane] = target.depth;
  block.owner[lane] = target.owner;
  block.stiffness[lane] = search.stiffness * target.stiffness_fraction;

  const Surface<float>& first = model.surfaces[block.node[0][lane]];
  const Surface<float>& second = model.surfaces[block.node[3][lane]];
  block.radius[lane] = first.radius + second.radius;
  block.contact_distance[lane] = candidate.contact_distance;
  if (search.targets < kBodyPoints) {
    block.body[lane] = 0;
    block.friction[lane] = (first.friction + second.friction) / 2;
    if (search.targets == kClothPoints) size_point_pair(model, block, lane, query.owner == target.owner);
  } else {
    block.body[lane] = state.anchors[target.node[0]].body;
    block.friction[lane] = model.surfaces[target.node[0]].friction;
  }

  const PairHistory history =
      find_history(contacts, work, search.first_query + candidate.query, candidate.partner);
  block.force[lane] = history.force;
  block.sticks[lane] = history.sticks;
  block.multiplier[lane] = history.multiplier;
}

/// Fills the last block with copies of the last pair that can never touch, and that no vertex lists.
MUSLIN_FN void pad_pair(ContactCache& contacts, int pair, int last) {
  PairBlock& block = contacts.pairs[pair / kBlock];
  const int lane = pair % kBlock;
  for (auto& nodes : block.node) nodes[lane] = nodes[last % kBlock];
  block.body[lane] = block.body[last % kBlock];
  block.kind[lane] = block.kind[last % kBlock];
  block.depth[lane] = 0;
  block.radius[lane] = -1e6F;
  block.contact_distance[lane] = 1;
  block.friction[lane] = 0;
  block.stiffness[lane] = 0;
  block.force[lane] = {};
  block.multiplier[lane] = 0;
}

/// Of an entry of ContactCache::incidences.
MUSLIN_FN int node_of(const ContactCache& contacts, int entry) {
  return contacts.pairs[entry / (4 * kBlock)].node[entry % 4][entry / 4 % kBlock];
}

}  // namespace muslin::MUSLIN_TARGET
