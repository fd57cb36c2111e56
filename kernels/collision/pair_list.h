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

/// The area that a pair stands for [m^2]. Where surfaces with a^2 and b^2 points in a square metre lie on
/// each other, each point meets a face, and edges cross 6.6 a b times. Between cloths, the points share out
/// the area, and edges are for ridges. A face of a body may lie between points of the cloth, so there the
/// crossings count as 2 a b points.
MUSLIN_FN float pair_area(PairKind kind, const Primitive& query, const Primitive& target, bool with_body) {
  constexpr float kCrossings = 6.6F;
  const float a = query.fineness;
  const float b = target.fineness;
  const float points = a * a + b * b + (with_body ? 2 * a * b : 0);
  return (kind != kEdgeEdge ? 1 : with_body ? 2 / kCrossings : 1 / kCrossings) / points;
}

/// Makes the stages for cloth pass over a pair.
MUSLIN_FN void put_out_of_reach(PairBlock& block, int lane) {
  block.radius[lane] = -1e6F;
  block.contact_distance[lane] = block.scale[lane] = 1;
  block.damping[lane] = 0;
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
  block.depth[lane] = max(query.depth, target.depth);
  block.owner[lane] = target.owner;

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

  if (search.queries >= kFreePoints) {
    block.friction[lane] = (first.friction + second.friction) / 2;
    put_out_of_reach(block, lane);
  } else {
    const Pile piles[2] = {model.piles[block.node[0][lane]], model.piles[block.node[3][lane]]};
    const float softness =
        (piles[0].softness + piles[1].softness) / (first.half_thickness + second.half_thickness);
    block.scale[lane] =
        pair_area(search.kind, query, target, block.body[lane] != 0) / (softness * softness * softness);
    block.damping[lane] = max(piles[0].damping, piles[1].damping);
  }

  block.force[lane] = {};
  block.reached[lane] = 0;
  block.sticks[lane] = 0;
}

/// Hands the history of a query's pairs on from the list before. Both lists are in the order of the partners.
MUSLIN_FN void carry_history(ContactCache& contacts, const BroadPhaseWorkspace& work, int query) {
  int pair = work.query_start[query];
  const int end = work.query_start[query + 1];
  for (int old = contacts.query_start[query]; old < contacts.query_start[query + 1]; ++old) {
    const PairHistory& history = work.history[old];
    const auto [x, y, z] = history.force.tangential;
    if ((bits_of(x) | bits_of(y) | bits_of(z) | bits_of(history.force.normal) | bits_of(history.reached)) ==
        0)
      continue;
    while (pair < end && contacts.pairs[pair / kBlock].partner[pair % kBlock] < history.partner) ++pair;
    if (pair == end) return;
    PairBlock& block = contacts.pairs[pair / kBlock];
    const int lane = pair % kBlock;
    if (block.partner[lane] != history.partner) continue;
    block.force[lane] = history.force;
    block.reached[lane] = history.reached;
    block.sticks[lane] = history.sticks;
  }
}

/// Fills the last block with copies of the last pair that can never touch, and that no vertex lists.
MUSLIN_FN void pad_pair(Array<PairBlock>& pairs, int pair, int last) {
  PairBlock& block = pairs[pair / kBlock];
  const int lane = pair % kBlock;
  const int from = last % kBlock;
  const int copied[] = {block.node[0][from], block.node[1][from], block.node[2][from],
                        block.node[3][from], block.body[from],    block.kind[from]};
  for (int k = 0; k < 4; ++k) block.node[k][lane] = copied[k];
  block.body[lane] = copied[4];
  block.kind[lane] = copied[5];
  block.depth[lane] = 0;
  block.friction[lane] = 0;
  put_out_of_reach(block, lane);
  block.force[lane] = {};
  block.reached[lane] = 0;
}

template <class Executor>
MUSLIN_FN void clear_incidences(Executor& executor, PairWorkspace& work, int nodes) {
  executor.each(nodes, [&](int node) { work.incidences_of[node] = {}; });
}

/// Sets PairWorkspace::incidences for the first `nodes`, which an earlier phase has cleared. It leaves its
/// last phase open.
template <class Executor>
MUSLIN_FN void list_incidences(Executor& executor, Task& task, const Array<PairBlock>& pairs, int count,
                               int nodes) {
  const auto node_of = [&](uint32_t entry) {
    return pairs[entry / (4 * kBlock)].node[entry % 4][entry / 4 % kBlock];
  };
  executor.sort_by_key(4 * count, nodes, node_of, task.pair_work.incidences_of.data,
                       task.pair_work.incidences.data, task.broad_phase.scratch.data);
}

template <class Executor>
MUSLIN_FN void need_all_incidences(Executor& executor, Task& task, Progress& progress) {
  if (progress.has_all_incidences) return;
  clear_incidences(executor, task.pair_work, task.model.node_count);
  executor.barrier();
  list_incidences(executor, task, task.contacts.pairs, progress.pair_count, task.model.node_count);
  executor.barrier();
  progress.has_all_incidences = true;
}

}  // namespace muslin::MUSLIN_TARGET
