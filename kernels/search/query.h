// Finds the features that each feature could touch before the next search.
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
  float separation;  ///< See pair_separation.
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

/// Whether the scene exempts a pair. `a` is of cloth.
MUSLIN_FN bool is_exempt(const Job& job, const Feature& a, const Feature& b) {
  const Model& model = job.model;
  bool never = model.ignored != nullptr && model.ignored[a.owner * model.owner_count + b.owner] != 0;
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

/// The gap at which pairs with these nodes start to push, unless they are marbles.
template <class Real, int kRow>
MUSLIN_FN Real pair_thickness(const State& state, const int (&node)[4][kRow], int lane) {
  const auto* surfaces = reinterpret_cast<const Float4*>(state.surfaces);
  return Lanes<Real>::gather(surfaces, node[0] + lane).xyz.y +
         Lanes<Real>::gather(surfaces, node[3] + lane).xyz.y;
}

/// Features that are neighbours in the material, as on a mesh finer than the fabric is thick, must not push
/// each other apart at rest. They are told from layers by lying along the surface, not across it.
template <class Real, int kRow>
MUSLIN_FN Real pair_separation(const Model& model, const Search& search, const int (&node)[4][kRow], int lane,
                               Real thickness) {
  constexpr float kShareOfRestDistance = 0.6F;
  if (search.targets != kClothEdges && search.targets != kClothTriangles) return thickness;
  const Gathered<Real> rest = gather_nodes<Real>(model.rest_position, node, lane);
  const Closest<Real> nearest = closest(rest.xyz, Real(static_cast<float>(search.kind)), Real(0));
  const Real across = abs(dot(nearest.normal, Lanes<Real>::gather(model.rest_normal, node[0] + lane).xyz));
  return select(rest.w.xyz.x == rest.w.w && across <= Real(0.7F),
                min(thickness, max(nearest.distance * Real(kShareOfRestDistance), thickness * Real(0.01F))),
                thickness);
}

/// Tests the candidates of a pack of queries, a pack at a time, and stages those that come within reach on
/// the assumed ways. It counts each query's finds, also those that there is no room for.
template <class Real>
class Sieve {
 public:
  static constexpr int kWidth = Lanes<Real>::kWidth;

  MUSLIN_FN Sieve(const Job& job, int search_index, int first_query)
      : job_(job), search_(job.model.searches[search_index]), index_(search_index), first_(first_query) {}

  MUSLIN_FN void add(int lane, const Feature& own, int slot, const Feature& target) {
    const int at = kWidth == 1 ? 0 : waiting_;
    set_nodes(node_, at, search_, own, target);
    depth_[at] = target.depth;
    reach_[at] = own.reach + target.reach;
    lane_[at] = lane;
    slot_[at] = slot;
    if (++waiting_ == kWidth) flush();
  }

  MUSLIN_FN void flush() {
    using L = Lanes<Real>;
    const State& state = job_.state;
    uint32_t bits = (1U << waiting_) - 1;
    waiting_ = 0;
    if (bits == 0) return;
    // A turning plane's far parts are in no node's leeway.
    const Real excess =
        search_.kind == PairKind::kPointPlane ? Real(-kFar) : least_distance() - L::load(reach_);
    bits &= lane_bits(excess < Real(0));
    if (bits == 0) return;
    const Real thickness = pair_thickness<Real>(state, node_, 0);
    const Real separation = pair_separation(job_.model, search_, node_, 0, thickness);
    bits &= lane_bits(excess < separation - thickness);
    if (bits == 0) return;

    float separations[kWidth];
    L::store(separations, separation);
    for (uint32_t place = atomic_claim(state.control->staged, count_bits(bits)); bits != 0;
         bits &= bits - 1, ++place) {
      const int at = kWidth == 1 ? 0 : lowest_bit(bits);
      const int lane = kWidth == 1 ? 0 : lane_[at];
      const Find find = {index_, first_ + lane, counts_[lane]++, slot_[at], separations[at]};
      if (place < static_cast<uint32_t>(state.pair_capacity)) staged_finds(state)[place] = find;
    }
  }

  [[nodiscard]] MUSLIN_FN int count(int lane) const { return counts_[lane]; }

 private:
  /// On the assumed ways, less the leeway of both sides.
  [[nodiscard]] MUSLIN_FN Real least_distance() const {
    const Real kind = static_cast<float>(search_.kind);
    const auto [x, leeway] = gather_nodes<Real>(job_.state.searched_at, node_, 0);
    const Quad<Real> end = moved(x, gather_nodes<Real>(job_.state.travel, node_, 0).xyz, Real(1));
    const Vec3<Real> normal = closest(x, kind, Lanes<Real>::load(depth_)).normal;
    return min(slab_width(x, normal, kind), slab_width(end, normal, kind)) - (leeway.xyz.x + leeway.w);
  }

  const Job& job_;
  const Search& search_;
  int index_, first_;
  int waiting_ = 0;
  int node_[4][kWidth] = {};
  float depth_[kWidth] = {}, reach_[kWidth] = {};
  int lane_[kWidth] = {}, slot_[kWidth] = {};
  int counts_[kWidth] = {};
};

/// A float that is equal for equal keys alone.
MUSLIN_FN float as_float(int key) { return float_from(static_cast<uint32_t>(key) + 0x00800000U); }

/// Runs a pack of queries. They lie close together, so they walk the tree as one.
template <class Real>
MUSLIN_FN void run_queries(const Job& job, int search_index, int first) {
  using L = Lanes<Real>;
  const Model& model = job.model;
  const Search& search = model.searches[search_index];
  const Tree& queries = model.trees[search.queries];
  const Tree& targets = model.trees[search.targets];
  const int count = queries.count - first < L::kWidth ? queries.count - first : L::kWidth;
  const Feature* own = queries.features + first;
  float keys[3][L::kWidth] = {};
  for (int lane = 0; lane < count; ++lane) {
    for (int k = 0; k < 3; ++k) keys[k][lane] = as_float(own[lane].key[k]);
  }
  const BoxBlock& own_boxes = job.state.boxes[queries.level_start[0] + first / kBlock];
  const BoxBlock* leaves = job.state.boxes + targets.level_start[0];
  const bool one_set = search.queries == search.targets;
  const bool has_exemptions = model.ignored != nullptr || model.cheap_contact || model.pads != nullptr;

  Sieve<Real> sieve(job, search_index, first);
  const auto visit = [&](int slot) {
    const Feature& target = targets.features[slot];
    const auto has = [&](const float* key) {
      const Real mine = L::load(key);
      return mine == Real(as_float(target.key[0])) || mine == Real(as_float(target.key[1])) ||
             mine == Real(as_float(target.key[2]));
    };
    const int lanes = one_set && slot - first < count ? slot - first : count;
    uint32_t bits = lane_bits(!(has(keys[0]) || has(keys[1]) || has(keys[2]))) & ((1U << lanes) - 1);
    if constexpr (L::kWidth > 1) {
      bits &= lane_bits(meet(spread<Real>(load_boxes<float>(leaves[slot / kBlock], slot % kBlock)),
                             load_boxes<Real>(own_boxes, first % kBlock)));
    }
    for (; bits != 0; bits &= bits - 1) {
      const int lane = lowest_bit(bits);
      if (!has_exemptions || !is_exempt(job, own[lane], target)) sieve.add(lane, own[lane], slot, target);
    }
  };
  const int first_target = one_set ? first + 1 : 0;
  if (first_target < targets.count) {
    for_each_overlap(job.state.boxes, targets, spread<Real>(box_around<L::kWidth>(own_boxes, first % kBlock)),
                     first_target, visit);
  }
  sieve.flush();
  for (int lane = 0; lane < count; ++lane)
    job.state.query_start[search.first_query + first + lane] = sieve.count(lane);
}

}  // namespace muslin::MUSLIN_TARGET
