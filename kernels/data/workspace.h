// The arrays that a step needs only while it runs. They are most of a world's size, so a batch has a
// workspace for each thread or team of blocks, not for each world. A solver adds arrays of its own.
#pragma once

#include "kernels/data/arena.h"
#include "kernels/data/job.h"

namespace muslin {

/// Bounds now and at the broad phase's horizon.
struct alignas(64) BoxBlock {
  float low[2][3][kBlock], high[2][3][kBlock];
};

/// Threads stage their candidates in any order. The rank among its query's candidates fixes each one's place.
struct Candidate {
  int search, query, rank, partner;
  float contact_distance;
};

struct BroadPhaseWorkspace {
  Array<BoxBlock> boxes;
  Array<int> query_start;       ///< As in ContactCache, of the list that is being made.
  Array<PairHistory> history;   ///< Of the list before.
  Array<int> scratch;           ///< Eight for each pair. It is free between broad phases.
  Array<Candidate> candidates;  ///< In the memory of `scratch`.
};

/// A direction from a pair's second side to its first, and the gap along it [m].
MUSLIN_RECORD(Axis) {
  Vec3<Real> normal;
  Real gap;
};

/// What keeps the sides of a block of listed pairs apart in one substep.
struct alignas(64) SeparationBlock {
  Axis<float> axis[kBlock];  ///< Where the substep starts. The gap may be a lower bound, where it is wide.
  float clearance[kBlock];   ///< The gap between two planes across that axis that keep the sides apart [m].
};

/// The force of a block of near pairs. All but the first two are set only in packs with an active pair.
struct alignas(64) PairWork {
  float area_fraction[kBlock];     ///< Of PairBlock::scale, that is in use; 0 if it is far from touching.
  float normal_stiffness[kBlock];  ///< [N/m]; 0 unless the pair is active.
  Axis<float> axis[kBlock];
  Vec4<float> weights[kBlock];  ///< Closest points: positive on the first side, negative on the second.
  float tangential_stiffness[kBlock];
  Float3 slide[kBlock];  ///< See slide_of.
  ContactForce<float> force[kBlock];
  Vec4<float> shift[kBlock];  ///< At which it has that force, and the overlap there [m].
  float sticks[kBlock];
  float reached[kBlock];  ///< The normal force that the last iteration has ended with.

  // Only in packs with a body.
  Float3 on_body[kBlock];  ///< Exactly the opposite of the force that the solve has put on the cloth [N].
  Float3 arm[kBlock];      ///< From the body's origin, when the substep ends.
  Float3 rolling[kBlock];  ///< See rolling_shift.
};

MUSLIN_RECORD(PairForce) {
  Vec3<Real> xyz;  ///< On the first side [N].
  Real normal;     ///< Its part along the normal.
};

/// Half of a symmetric matrix, and a number that the solver wants with it.
MUSLIN_RECORD(HessianHalf) {
  Vec3<Real> xyz;
  Real extra;
};

/// All that a vertex needs of an active pair, in one cache line.
struct alignas(64) PairTerm {
  Vec4<float> weights;
  PairForce<float> force;
  HessianHalf<float> diagonal, off;
};

/// The impulses with which a round of corrections parts a block of pairs.
struct alignas(64) PushBlock {
  int is_active[kBlock];
  int impact_zone[kBlock];  ///< The body that could take the pair's cloth along.
  Vec4<float> weights[kBlock];
  Float3 push[kBlock];  ///< [kg m]
};

/// A pair of two bodies in one substep. Members are as in PairWork.
struct BodyContact {
  int node[2];   ///< One of each side.
  int rigid[2];  ///< Indices into State::rigid_bodies, or -1.
  Vec4<float> weights;
  Vec3<float> normal;
  Vec3<float> point;  ///< When the substep ends.
  float gap, fraction, overlap, reached;
  float packing;  ///< At the force that has been reached.
  float normal_force, stiffness, tangential_stiffness;
  Vec3<float> friction;
};

struct PairWorkspace {
  Array<BodyContact> body_contacts;
  Array<SeparationBlock> separations;
  /// For each pack of listed pairs: a bit for each that is near, and the place of the first among `near`.
  Array<uint32_t> near_lanes;
  Array<int> near_start;
  Array<PairBlock> near;
  Array<int> origins;  ///< Each near pair's place among the listed ones.
  /// 4 * pair + slot, rising for each node, and where each node's are. They are of the near pairs and the
  /// vertices alone, unless Progress::has_all_incidences.
  Array<int> incidences;
  Array<Range> incidences_of;
  Array<PairWork> blocks;
  Array<PairTerm> terms;
  Array<int> acting_slots;   ///< For each pair: bit k is set if its force acts on its node k.
  Array<float> push_totals;  ///< For each node.
  Array<PushBlock> pushes;   ///< In the memory of `terms`, which is free after the solve.
};

/// A VertexTerm for each of a block's vertices.
struct alignas(64) VertexBlock {
  float force[3][kBlock];
  float hessian[6][kBlock];
};

/// What makes the hinges around a vertex yield: see terms/hinge_history.h.
MUSLIN_RECORD(HingeLoad) {
  Vec3<Real> xyz;  ///< Their force.
  Real load;
};

struct ElementWorkspace {
  /// Four runs of hinge_count, one for each node of a hinge, then a zero.
  Array<HingeLoad<float>> hinge_forces;
  // Only with Materials::hinge_yields.
  Array<float> bends;  ///< Of each hinge.
  Array<Vec4<float>>
      hinge_loads;         ///< For each vertex: HingeLoad::load as x, and the contact pressure as w [Pa].
  Array<Float3> air_flow;  ///< For each vertex: the air's velocity relative to it.
  Array<VertexBlock> air_terms;  ///< The air's force at those flows, and its resistance [N s/m].
};

/// See sums.h.
inline constexpr int kGroupBlocks = 8;
inline constexpr int kMaxTerms = 9;
MUSLIN_FN int sum_groups(int count) {
  return static_cast<int>((static_cast<uint32_t>(count) + kGroupBlocks * kBlock - 1) /
                          (kGroupBlocks * kBlock));
}

/// A job with a workspace.
struct Task : Job {
  BroadPhaseWorkspace broad_phase;
  PairWorkspace pair_work;
  ElementWorkspace elements;
  float* partial_sums;  ///< By group, term and block.

  MUSLIN_FN void carve(Arena& arena) {
    const size_t blocks = model.vertex_count / kBlock;
    const size_t pairs = contacts.capacity;
    arena.take(partial_sums, size_t{kGroupBlocks} * (kMaxTerms * sum_groups(model.vertex_count) +
                                                     sum_groups(contacts.capacity)));
    arena.take(elements.hinge_forces, 4 * static_cast<size_t>(model.hinge_count) + 1);
    arena.take(elements.bends, model.hinge_count);
    arena.take(elements.hinge_loads, model.vertex_count);
    arena.take(elements.air_flow, model.command.air.on_triangles ? model.vertex_count : 0);
    arena.take(elements.air_terms, model.command.air.on_triangles ? blocks : 0);
    arena.take(broad_phase.boxes, model.box_count);
    arena.take(broad_phase.query_start, model.query_count + 1);
    arena.take(broad_phase.history, pairs);
    arena.take(broad_phase.scratch, 8 * pairs);
    arena.take(pair_work.separations, pairs / kBlock);
    arena.take(pair_work.near_lanes, pairs);
    arena.take(pair_work.near_start, pairs + 1);
    arena.take(pair_work.near, pairs / kBlock);
    arena.take(pair_work.origins, pairs);
    arena.take(pair_work.incidences, 4 * pairs);
    arena.take(pair_work.incidences_of, model.node_count);
    arena.take(pair_work.push_totals, model.node_count);
    arena.take(pair_work.blocks, pairs / kBlock);
    arena.take(pair_work.body_contacts, model.first_body_query < model.query_count ? pairs : 0);
    arena.take(pair_work.terms, pairs);
    arena.take(pair_work.acting_slots, pairs);
    static_assert(sizeof(Candidate) <= 8 * sizeof(int) && sizeof(PushBlock) <= kBlock * sizeof(PairTerm));
    broad_phase.candidates.data = reinterpret_cast<Candidate*>(broad_phase.scratch.data);
    pair_work.pushes.data = reinterpret_cast<PushBlock*>(pair_work.terms.data);
  }
};

}  // namespace muslin
