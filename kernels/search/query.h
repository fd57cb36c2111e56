// Finds the features that one feature could touch before the next search.
//
// A search assumes that each node goes on at its present velocity until a horizon, give or take its leeway.
// The list holds for as long as all nodes keep to that, so cloth that moves smoothly is seldom searched.
#pragma once

#include "kernels/search/tree.h"
#include "kernels/stages/contact.h"

namespace muslin::MUSLIN_TARGET {

/// Threads stage their finds in any order. The rank among its query's finds fixes each one's place.
struct Find {
  int search, query, rank, partner;
};

MUSLIN_FN Find* staged_finds(const State& state) { return reinterpret_cast<Find*>(state.sort_scratch); }

template <int kRow>
MUSLIN_FN void set_nodes(int (&node)[4][kRow], int lane, const Search& search, const Feature& query,
                         const Feature& target) {
  const bool edges = search.kind == PairKind::kEdgeEdge;
  const bool target_first = search.queries == kClothTriangles;
  const Feature& a = target_first ? target : query;
  const Feature& b = target_first ? query : target;
  node[0][lane] = a.node[0];
  node[1][lane] = edges ? a.node[1] : b.node[0];
  node[2][lane] = edges ? b.node[0] : b.node[1];
  node[3][lane] = b.node[2];
}

MUSLIN_FN bool are_joined(const SpringModel& springs, int vertex, int other) {
  bool joined = false;
  for (int row = springs.start[vertex / kBlock]; row < springs.start[vertex / kBlock + 1]; ++row)
    joined |= springs.rows[row].neighbour[vertex % kBlock] == other;
  return joined;
}

/// Stitched vertices count as one, so each is also joined to the other's neighbours.
MUSLIN_COLD bool are_joined_across_seam(const Model& model, int vertex, int other) {
  if (model.stitch_start == nullptr || vertex >= model.vertex_count) return false;
  bool joined = false;
  for (int row = model.stitch_start[vertex / kBlock]; row < model.stitch_start[vertex / kBlock + 1]; ++row)
    joined |= are_joined(model.springs, model.stitches[row].partner[vertex % kBlock], other);
  return joined;
}

/// `a` is of cloth.
MUSLIN_FN bool never_touch(const Job& job, const Feature& a, const Feature& b) {
  const Model& model = job.model;
  bool never = model.ignored != nullptr && model.ignored[a.owner * model.owner_count + b.owner] != 0;
  for (const int key : a.key) never |= (key == b.key[0]) | (key == b.key[1]) | (key == b.key[2]);
  if (model.cheap_contact) {
    never |= are_joined(model.springs, a.node[0], b.node[0]) ||
             are_joined_across_seam(model, a.node[0], b.node[0]) ||
             are_joined_across_seam(model, b.node[0], a.node[0]);
  }
  if (model.pads != nullptr) {
    for (const int node : a.node) never |= (job.state.spared[node] & model.pads[b.owner]) != 0;
  }
  return never;
}

/// Bit i is set if target i of the `count` comes within reach of the query on the assumed ways.
template <class Real>
MUSLIN_FN uint32_t may_touch(const Job& job, const Search& search, const Feature& own, const int* targets,
                             int count) {
  using L = Lanes<Real>;
  const uint32_t filled = (1U << count) - 1;
  if (search.kind == PairKind::kPointPlane)
    return filled;  // a turning plane's far parts are in no node's leeway
  int node[4][L::kWidth] = {};
  float depth[L::kWidth] = {};
  float reach[L::kWidth] = {};
  for (int k = 0; k < count; ++k) {
    const Feature& target = job.model.trees[search.targets].features[targets[k]];
    set_nodes(node, k, search, own, target);
    depth[k] = target.depth;
    reach[k] = own.reach + target.reach;
  }
  const Real kind = static_cast<float>(search.kind);
  const Quad<Real> x = gather_nodes<Real>(job.state.position, node, 0).xyz;
  const Vec3<Real> normal = closest(x, kind, L::load(depth)).normal;
  const Quad<Real> end = moved(x, gather_nodes<Real>(job.state.travel, node, 0).xyz, Real(1));
  return lane_bits(min(slab_width(x, normal, kind), slab_width(end, normal, kind)) < L::load(reach)) & filled;
}

/// Counts a query's pairs, and stages as many of them as there is room for.
template <class Real>
MUSLIN_FN void run_query(const Job& job, int search_index, int query) {
  const State& state = job.state;
  const Search& search = job.model.searches[search_index];
  const Tree& queries = job.model.trees[search.queries];
  const Tree& targets = job.model.trees[search.targets];
  const Feature own = queries.features[query];

  int met[Lanes<Real>::kWidth];
  int waiting = 0;
  int rank = 0;
  const auto test = [&] {
    uint32_t bits = may_touch<Real>(job, search, own, met, waiting);
    waiting = 0;
    if (bits == 0) return;
    for (uint32_t place = atomic_claim(state.control->staged, count_bits(bits)); bits != 0;
         bits &= bits - 1, ++place, ++rank) {
      if (place < static_cast<uint32_t>(state.pair_capacity))
        staged_finds(state)[place] = {search_index, query, rank, met[lowest_bit(bits)]};
    }
  };
  const int first = search.queries == search.targets ? query + 1 : 0;
  if (first < targets.count) {
    for_each_overlap<Real>(state.boxes, targets, load_box(state.boxes + queries.level_start[0], query), first,
                           [&](int slot) {
                             met[waiting] = slot;
                             waiting += never_touch(job, own, targets.features[slot]) ? 0 : 1;
                             if (waiting == Lanes<Real>::kWidth) test();
                           });
  }
  if (waiting > 0) test();
  state.query_start[search.first_query + query] = rank;
}

}  // namespace muslin::MUSLIN_TARGET
