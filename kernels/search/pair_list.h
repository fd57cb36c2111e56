// Finds the pairs of features that could touch before the next search.
//
// A search assumes that each node goes on at its present velocity until a horizon, give or take its leeway.
// The list holds for as long as all nodes keep to that, so cloth that moves smoothly is seldom searched.
#pragma once

#include "kernels/search/tree.h"
#include "kernels/stages/contact.h"

namespace muslin::MUSLIN_TARGET {

inline constexpr float kLongestHorizon = 0.03F;  ///< [s]
inline constexpr float kLongestTravel = 6.0F;    ///< In leeways; longer paths make large boxes.

/// Up to a pack of pairs that one query has met in the tree.
template <class Real>
struct Candidates {
  static constexpr int kWidth = Lanes<Real>::kWidth;
  int node[4][kWidth];
  int partner[kWidth];
  float depth[kWidth];
  float reach[kWidth];
  int count;
};

/// Bit i is set if candidate i comes within its reach on the assumed paths.
template <class Real>
MUSLIN_FN uint32_t may_touch(const State& state, const Candidates<Real>& found, PairKind kind) {
  using L = Lanes<Real>;
  const uint32_t filled = (1U << found.count) - 1;
  if (kind == PairKind::kPointPlane) return filled;  // a turning plane's far parts are in no node's leeway
  const Real kinds = static_cast<float>(kind);
  const Quad<Real> x = gather_nodes<Real>(state.position, found.node, 0).xyz;
  const Vec3<Real> normal = closest(x, kinds, L::load(found.depth)).normal;
  const Quad<Real> end = moved(x, gather_nodes<Real>(state.travel, found.node, 0).xyz, Real(1));
  const Real least = min(slab_width(x, normal, kinds), slab_width(end, normal, kinds));
  return lane_bits(least < L::load(found.reach)) & filled;
}

MUSLIN_FN bool never_touch(const Model& model, const Feature& a, const Feature& b) {
  bool never = model.ignored != nullptr && model.ignored[a.owner * model.owner_count + b.owner] != 0;
  for (const int key : a.key) never |= (key == b.key[0]) | (key == b.key[1]) | (key == b.key[2]);
  return never;
}

/// Calls keep(candidates, index) for each pair of one query, in the order of the targets' tree.
template <class Real, class Keep>
MUSLIN_FN void for_each_pair(const Job& job, const Search& search, int query, const Keep& keep) {
  const State& state = job.state;
  const Tree& queries = job.model.trees[search.queries];
  const Tree& targets = job.model.trees[search.targets];
  const Feature own = queries.features[query];

  Candidates<Real> found{};
  const auto test = [&] {
    for (uint32_t bits = may_touch(state, found, search.kind); bits != 0; bits &= bits - 1) {
      keep(found, lowest_bit(bits));
    }
    found.count = 0;
  };
  const bool edges = search.kind == PairKind::kEdgeEdge;
  const bool target_first = search.queries == kClothTriangles;
  const int first = search.queries == search.targets ? query + 1 : 0;
  if (first == targets.count) return;
  const Box box = load_box(state.boxes + queries.level_start[0], query);
  for_each_overlap<Real>(state.boxes, targets, box, first, [&](int slot) {
    const Feature other = targets.features[slot];
    const Feature& a = target_first ? other : own;
    const Feature& b = target_first ? own : other;
    const int k = found.count;
    found.node[0][k] = a.node[0];
    found.node[1][k] = edges ? a.node[1] : b.node[0];
    found.node[2][k] = edges ? b.node[0] : b.node[1];
    found.node[3][k] = b.node[2];
    found.partner[k] = slot;
    found.depth[k] = other.depth;
    found.reach[k] = own.reach + other.reach;
    found.count += never_touch(job.model, own, other) ? 0 : 1;
    if (found.count == Candidates<Real>::kWidth) test();
  });
  if (found.count > 0) test();
}

/// Features that are neighbours in the material, as on a mesh finer than the fabric is thick, must not push
/// each other apart at rest. They are told from layers by lying along the surface, not across it.
MUSLIN_COLD float separation_in_material(const Model& model, const PairBlock& block, int lane,
                                         float separation) {
  constexpr float kShareOfRestDistance = 0.6F;
  const Gathered<float> rest = gather_nodes<float>(model.rest_position, block.node, lane);
  if (rest.w.xyz.x != rest.w.w) return separation;
  const Closest<float> nearest = closest(rest.xyz, block.kind[lane], 0.0F);
  const float across = abs(dot(nearest.normal, spread<float>(model.rest_normal[block.node[0][lane]])));
  if (across > 0.7F) return separation;
  return min(separation, max(nearest.distance * kShareOfRestDistance, separation * 0.01F));
}

template <class Real>
MUSLIN_FN void write_pair(const Job& job, const Search& search, int pair, const Candidates<Real>& found,
                          int k) {
  const State& state = job.state;
  PairBlock& block = state.pairs[pair / kBlock];
  const int lane = pair % kBlock;
  for (int slot = 0; slot < 4; ++slot) block.node[slot][lane] = found.node[slot][k];
  block.partner[lane] = found.partner[k];
  block.kind[lane] = static_cast<float>(search.kind);
  block.depth[lane] = found.depth[k];
  const Feature& target = job.model.trees[search.targets].features[found.partner[k]];
  block.owner[lane] = target.owner;
  block.stiffness[lane] = search.stiffness * target.share;

  const Surface& first = state.surfaces[found.node[0][k]];
  const Surface& second = state.surfaces[found.node[3][k]];
  block.radius[lane] = first.radius + second.radius;
  const float separation = first.half_thickness + second.half_thickness;
  if (search.targets < kBodyPoints) {
    block.body[lane] = 0;
    block.friction[lane] = (first.friction + second.friction) / 2;
    block.separation[lane] = separation_in_material(job.model, block, lane, separation);
  } else {
    const int node = found.node[search.targets == kBodyPoints ? 0 : 3][k];
    block.body[lane] = state.anchors[node].body;
    block.friction[lane] = state.surfaces[node].friction;
    block.separation[lane] = separation;
  }
  for (auto& part : block.load) part[lane] = 0;
}

/// Counts a query's pairs or, once the counts are summed, writes them with the friction that they had.
template <class Real>
MUSLIN_FN void run_query(const Job& job, const Search& search, int query, bool write) {
  const State& state = job.state;
  const int index = search.first_query + query;
  int next = write ? state.query_start[index] : 0;
  if (write && next == state.query_start[index + 1]) return;
  int old = state.kept_start[index];
  const int old_end = state.kept_start[index + 1];
  for_each_pair<Real>(job, search, query, [&](const Candidates<Real>& found, int k) {
    if (write) {
      write_pair(job, search, next, found, k);
      while (old < old_end && state.kept[old].partner < found.partner[k]) ++old;
      const bool known = old < old_end && state.kept[old].partner == found.partner[k];
      const KeptPair kept = known ? state.kept[old] : KeptPair{};
      state.pairs[next / kBlock].memory[next % kBlock] = kept.memory;
      state.pairs[next / kBlock].stop[next % kBlock] = kept.stop;
      state.pairs[next / kBlock].sticks[next % kBlock] = kept.sticks;
    }
    ++next;
  });
  if (!write) state.query_start[index] = next;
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
