// Finds the primitives that each primitive could touch before the next broad phase.
//
// A broad phase assumes that each node goes on at its present velocity until a horizon, give or take its
// margin. The list holds for as long as all nodes keep to that, so cloth that moves smoothly seldom needs a
// new one.
#pragma once

#include "kernels/collision/bvh.h"
#include "kernels/collision/closest.h"
#include "kernels/math/atomics.h"

namespace muslin::MUSLIN_TARGET {

template <int kRow>
MUSLIN_FN void set_nodes(int (&node)[4][kRow], int lane, const PairSearch& search, const Primitive& query,
                         const Primitive& target) {
  const bool edges = search.kind == kEdgeEdge;
  const bool target_first = search.queries == kClothTriangles || search.queries == kFreeFaces;
  const Primitive& a = target_first ? target : query;
  const Primitive& b = target_first ? query : target;
  node[0][lane] = a.node[0];
  node[1][lane] = edges ? a.node[1] : b.node[0];
  node[2][lane] = edges ? b.node[0] : b.node[1];
  node[3][lane] = b.node[2];
}

/// Whether the scene exempts a pair. `a` is of cloth, unless both are of bodies.
MUSLIN_FN bool is_exempt(const Model& model, const State& state, const Primitive& a, const Primitive& b) {
  bool never = model.ignored != nullptr && model.ignored[a.owner * model.owner_count + b.owner] != 0;
  if (a.node[0] >= model.vertex_count)
    return never || state.anchors[a.node[0]].body == state.anchors[b.node[0]].body;
  if (const RowTable<IndexRow>& excluded = model.point_exclusions; excluded.start != nullptr) {
    for (int row = excluded.begin(a.node[0]); row < excluded.end(a.node[0]); ++row)
      never |= excluded.rows[row].index[a.node[0] % kBlock] == b.node[0];
  }
  if (model.pads != nullptr) {
    for (const int node : a.node) never |= (state.spared[node] & model.pads[b.owner]) != 0;
  }
  return never;
}

template <class Real, int kRow>
MUSLIN_FN Real pair_thickness(const Model& model, const int (&node)[4][kRow], int lane) {
  return gather<Real>(model.surfaces, node[0] + lane).half_thickness +
         gather<Real>(model.surfaces, node[3] + lane).half_thickness;
}

/// The gap at which a pair starts to push is its thickness, less kEdgeRecess for two edges of cloth.
/// Primitives that are neighbours in the material, as on a mesh finer than the fabric is thick, must not push
/// each other apart at rest. They are told from layers by lying along the surface, not across it.
template <class Real, class Mask, int kRow>
MUSLIN_FN Real contact_distance_of(const Model& model, const PairSearch& search, const int (&node)[4][kRow],
                                   Mask of_one_cloth, Real thickness) {
  constexpr float kFractionOfRestDistance = 0.6F;
  if (search.targets != kClothEdges && search.targets != kClothTriangles) return thickness;
  if (search.kind == kEdgeEdge) thickness = thickness * Real(1 - kEdgeRecess);
  const Quad<Real> rest = gather_nodes<Real>(model.rest_position, node, 0).xyz;
  const Closest<Real> nearest = closest(rest, Real(static_cast<float>(search.kind)), Real(0));
  const Real across = abs(dot(nearest.normal, gather<Real>(model.rest_normal, node[0]).xyz));
  return select(
      of_one_cloth && across <= Real(0.7F),
      min(thickness, max(nearest.distance * Real(kFractionOfRestDistance), thickness * Real(0.01F))),
      thickness);
}

/// Tests the overlaps of a pack of queries, a pack at a time, and stages those that come within reach on the
/// assumed paths. It counts each query's candidates, also those that there is no room for.
template <class Real>
class CandidateFilter {
 public:
  MUSLIN_FN CandidateFilter(Task& task, int search_index, int first_query)
      : task_(task), search_(task.model.searches[search_index]), index_(search_index), first_(first_query) {}

  MUSLIN_FN void add(int lane, const Primitive& own, int slot, const Primitive& target, float reach) {
    const int at = kLanes == 1 ? 0 : waiting_;
    set_nodes(node_, at, search_, own, target);
    depth_[at] = max(own.depth, target.depth);
    reach_[at] = reach;
    owners_differ_[at] = own.owner - target.owner;
    lane_[at] = lane;
    slot_[at] = slot;
    if (++waiting_ == kLanes) flush();
  }

  MUSLIN_FN void flush() {
    uint32_t bits = (1U << waiting_) - 1;
    waiting_ = 0;
    if (bits == 0) return;
    // The far parts of a plane that rotates are in no node's margin.
    const Real excess = search_.kind == kPointPlane && search_.queries == kClothPoints
                            ? Real(-kFar)
                            : min_distance(task_.state) - load<Real>(reach_);
    bits &= lane_bits(excess < Real(0));
    if (bits == 0) return;
    const Real thickness = pair_thickness<Real>(task_.model, node_, 0);
    const Real distance =
        contact_distance_of(task_.model, search_, node_, load<Real>(owners_differ_) == Real(0), thickness);
    bits &= lane_bits(excess < distance - thickness);
    if (bits == 0) return;

    float distances[kLanes];
    store(distances, distance);
    for (uint32_t place = atomic_claim(task_.state.control->staged, count_bits(bits)); bits != 0;
         bits &= bits - 1, ++place) {
      const int at = kLanes == 1 ? 0 : lowest_bit(bits);
      const int lane = kLanes == 1 ? 0 : lane_[at];
      const Candidate candidate = {index_, first_ + lane, counts_[lane]++, slot_[at], distances[at]};
      if (place < static_cast<uint32_t>(task_.contacts.capacity))
        task_.broad_phase.candidates[place] = candidate;
    }
  }

  [[nodiscard]] MUSLIN_FN int count(int lane) const { return counts_[lane]; }

 private:
  static constexpr int kLanes = kWidth<Real>;

  /// On the assumed paths, less the margins of both sides.
  [[nodiscard]] MUSLIN_FN Real min_distance(const State& state) const {
    const Real kind = static_cast<float>(search_.kind);
    const auto [x, margins] = gather_nodes<Real>(state.listed_at.data, node_, 0);
    const Quad<Real> end = moved(x, gather_nodes<Real>(state.travel.data, node_, 0).xyz, Real(1));
    const Vec3<Real> normal = closest(x, kind, load<Real>(depth_)).normal;
    const auto edges = is_kind(kind, kEdgeEdge);
    const Real margin = max(margins.xyz.x, select(edges, margins.xyz.y, Real(0))) +
                        max(max(margins.xyz.z, margins.w), select(edges, Real(0), margins.xyz.y));
    return min(slab_width(x, normal, kind), slab_width(end, normal, kind)) - margin;
  }

  Task& task_;
  const PairSearch& search_;
  int index_, first_;
  int waiting_ = 0;
  int node_[4][kLanes] = {};
  float depth_[kLanes] = {}, reach_[kLanes] = {};
  int owners_differ_[kLanes] = {}, lane_[kLanes] = {}, slot_[kLanes] = {};
  int counts_[kLanes] = {};
};

/// Lanes compare floats alone. This one is equal for equal keys and no others, however large they are.
MUSLIN_FN float comparable(int key) { return float_from(static_cast<uint32_t>(key) + 0x00800000U); }

/// Runs a pack of queries. They lie close together, so they traverse the BVH as one. It writes their
/// candidates and counts into the task's BroadPhaseWorkspace.
template <class Real>
MUSLIN_FN void run_queries(Task& task, int search_index, int first) {
  const Model& model = task.model;
  const PairSearch& search = model.searches[search_index];
  const WideBvh& queries = model.bvhs[search.queries];
  const WideBvh& targets = model.bvhs[search.targets];
  const int count = queries.count - first < kWidth<Real> ? queries.count - first : kWidth<Real>;
  const Primitive* own = queries.primitives + first;
  const float* own_reach = model.reach + queries.first_reach + first;
  const float* target_reach = model.reach + targets.first_reach;
  float keys[3][kWidth<Real>] = {};
  for (int lane = 0; lane < count; ++lane) {
    for (int k = 0; k < 3; ++k) keys[k][lane] = comparable(own[lane].key[k]);
  }
  const BoxBlock* boxes = task.broad_phase.boxes.data;
  const BoxBlock& own_boxes = boxes[queries.level_start[0] + first / kBlock];
  const BoxBlock* leaves = boxes + targets.level_start[0];
  const bool one_set = search.queries == search.targets;
  const bool has_exemptions = search.queries >= kFreePoints || model.ignored != nullptr ||
                              model.point_exclusions.start != nullptr || model.pads != nullptr;

  CandidateFilter<Real> filter(task, search_index, first);
  // A CPU cannot predict how many lanes meet a target, so it takes the lanes of several as one run of bits.
  constexpr int kRun = kWidth<Real> == 1 ? 1 : 64 / kWidth<Real>;
  int slots[kRun];
  int waiting = 0;
  uint64_t hits = 0;
  const auto hand_over = [&] {
    for (waiting = 0; hits != 0; hits &= hits - 1) {
      const int bit = kRun == 1 ? 0 : lowest_bit(hits);
      const int lane = bit % kWidth<Real>;
      const int slot = slots[bit / kWidth<Real>];
      const Primitive& target = targets.primitives[slot];
      if (!has_exemptions || !is_exempt(model, task.state, own[lane], target))
        filter.add(lane, own[lane], slot, target, own_reach[lane] + target_reach[slot]);
    }
  };
  const auto visit = [&](int slot) {
    const Primitive& target = targets.primitives[slot];
    const auto has = [&](const float* key) {
      const Real mine = load<Real>(key);
      return mine == Real(comparable(target.key[0])) || mine == Real(comparable(target.key[1])) ||
             mine == Real(comparable(target.key[2]));
    };
    const int lanes = one_set && slot - first < count ? slot - first : count;
    uint32_t bits = lane_bits(!(has(keys[0]) || has(keys[1]) || has(keys[2]))) & ((1U << lanes) - 1);
    if constexpr (kWidth<Real> != 1) {
      bits &= lane_bits(meet(spread<Real>(load_boxes<float>(leaves[slot / kBlock], slot % kBlock)),
                             load_boxes<Real>(own_boxes, first % kBlock)));
    }
    hits |= uint64_t{bits} << (waiting * kWidth<Real>);
    slots[waiting % kRun] = slot;
    waiting += bits != 0 ? 1 : 0;
    if (waiting == kRun) hand_over();
  };
  const int first_target = one_set ? first + 1 : 0;
  const MovingBox<Real> box = spread<Real>(box_around<kWidth<Real>>(own_boxes, first % kBlock));
  if (first_target < targets.count)
    traverse(
        boxes, targets, first_target, [&](const BoxBlock& block) { return overlaps(block, box); }, visit);
  hand_over();
  filter.flush();
  for (int lane = 0; lane < count; ++lane)
    task.broad_phase.query_start[search.first_query + first + lane] = filter.count(lane);
}

}  // namespace muslin::MUSLIN_TARGET
