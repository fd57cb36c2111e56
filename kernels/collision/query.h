// Finds the primitives that each primitive could touch before the next broad phase.
//
// A broad phase assumes that each node goes on at its present velocity until a horizon, give or take its
// margin. The list holds for as long as all nodes keep to that, so cloth that moves smoothly seldom needs a
// new one. Each backend walks the BVHs in its own way; this has what they test.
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

/// A pack of pairs of a query and a target whose boxes meet.
template <class Real>
class Overlaps {
 public:
  /// Returns false if the scene exempts the pair.
  MUSLIN_FN bool set(int lane, const Task& task, const PairSearch& search, int query, int slot) {
    const Model& model = task.model;
    const WideBvh& queries = model.bvhs[search.queries];
    const WideBvh& targets = model.bvhs[search.targets];
    const Primitive& own = queries.primitives[query];
    const Primitive& target = targets.primitives[slot];
    set_nodes(node_, lane, search, own, target);
    depth_[lane] = max(own.depth, target.depth);
    reach_[lane] = model.reach[queries.first_reach + query] + model.reach[targets.first_reach + slot];
    owners_differ_[lane] = own.owner - target.owner;
    const bool has_exemptions = search.queries >= kFreePoints || model.ignored != nullptr ||
                                model.point_exclusions.start != nullptr || model.pads != nullptr;
    return !has_exemptions || !is_exempt(model, task.state, own, target);
  }

  /// Those of the `lanes` that come within reach on the assumed paths.
  MUSLIN_FN uint32_t sift(const Task& task, const PairSearch& search, uint32_t lanes) {
    if (lanes == 0) return 0;
    // The far parts of a plane that rotates are in no node's margin.
    const Real excess = search.kind == kPointPlane && search.queries == kClothPoints
                            ? Real(-kFar)
                            : min_distance(task.state, search) - load<Real>(reach_);
    lanes &= lane_bits(excess < Real(0));
    if (lanes == 0) return 0;
    const Real thickness = pair_thickness<Real>(task.model, node_, 0);
    const Real distance =
        contact_distance_of(task.model, search, node_, load<Real>(owners_differ_) == Real(0), thickness);
    store(contact_distances, distance);
    return lanes & lane_bits(excess < distance - thickness);
  }

  float contact_distances[kWidth<Real>] = {};  ///< Of the lanes that `sift` has kept.

 private:
  /// On the assumed paths, less the margins of both sides.
  [[nodiscard]] MUSLIN_FN Real min_distance(const State& state, const PairSearch& search) const {
    const Real kind = static_cast<float>(search.kind);
    const auto [x, margins] = gather_nodes<Real>(state.listed_at.data, node_, 0);
    const Quad<Real> end = moved(x, gather_nodes<Real>(state.travel.data, node_, 0).xyz, Real(1));
    const Vec3<Real> normal = closest(x, kind, load<Real>(depth_)).normal;
    const auto edges = is_kind(kind, kEdgeEdge);
    const Real margin = max(margins.xyz.x, select(edges, margins.xyz.y, Real(0))) +
                        max(max(margins.xyz.z, margins.w), select(edges, Real(0), margins.xyz.y));
    return min(slab_width(x, normal, kind), slab_width(end, normal, kind)) - margin;
  }

  int node_[4][kWidth<Real>] = {};
  float depth_[kWidth<Real>] = {}, reach_[kWidth<Real>] = {};
  int owners_differ_[kWidth<Real>] = {};
};

/// Keeps a candidate at a place that has been claimed from Control::staged, if there is room.
MUSLIN_FN void stage(Task& task, uint32_t place, const Candidate& candidate) {
  if (place < static_cast<uint32_t>(task.contacts.capacity)) task.broad_phase.candidates[place] = candidate;
}

}  // namespace muslin::MUSLIN_TARGET
