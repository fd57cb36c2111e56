// The pairs' forces before the solve, and how vertices gather them.
#pragma once

#include "kernels/physics/collision.h"
#include "kernels/stages/motion.h"

namespace muslin::MUSLIN_TARGET {

/// Records at a pair's four nodes: their xyz, and their w apart.
template <class Real>
struct Gathered {
  Quad<Real> xyz;
  Vec4<Real> w;
};

template <class Real, int kRow>
MUSLIN_FN Gathered<Real> gather_nodes(const Float4* records, const int (&node)[4][kRow], int lane) {
  Vec4<Real> at[4];
  for (int k = 0; k < 4; ++k) at[k] = Lanes<Real>::gather(records, node[k] + lane);
  return {{{at[0].xyz, at[1].xyz, at[2].xyz, at[3].xyz}}, {{at[0].w, at[1].w, at[2].w}, at[3].w}};
}

MUSLIN_FN float weight_of(const Float4& weights, uint32_t slot) {
  float weight = 0;
  __builtin_memcpy(&weight, reinterpret_cast<const char*>(&weights) + slot * sizeof weight, sizeof weight);
  return weight;
}

/// Calls visit(work, lane, weight, entry) for each active pair that the node is part of.
template <class Visit>
MUSLIN_FN void for_each_active_pair(const State& state, int node, const Visit& visit) {
  const int end = state.incidence_start[node + 1];
  for (int at = state.incidence_start[node]; at < end; ++at) {
    const auto entry = static_cast<uint32_t>(state.incidences[at]);
    const PairWork& work = state.pair_work[entry / (4 * kBlock)];
    const uint32_t lane = entry / 4 % kBlock;
    if (work.normal_stiffness[lane] != 0) visit(work, lane, weight_of(work.weights[lane], entry % 4), entry);
  }
}

/// Calls visit(term, weight, entry) for each pair whose force acts on the vertex, after evaluate_pairs.
template <class Visit>
MUSLIN_FN void for_each_pair_term(const State& state, int vertex, const Visit& visit) {
  // A CPU cannot foresee which pairs are active, so it first picks them out of a run without a branch.
#ifdef __CUDACC__
  constexpr int kRun = 1;
#else
  constexpr int kRun = 64;
#endif
  const int end = state.incidence_start[vertex + 1];
  for (int at = state.incidence_start[vertex]; at < end;) {
    uint32_t active[kRun];
    int count = 0;
    for (const int stop = end - at < kRun ? end : at + kRun; at < stop; ++at) {
      const auto entry = active[kRun == 1 ? 0 : count] = static_cast<uint32_t>(state.incidences[at]);
      count += static_cast<int>(bits_of(state.pair_slots[entry / 4]) >> entry % 4 & 1U);
    }
    for (int k = 0; k < count; ++k) {
      const uint32_t entry = active[kRun == 1 ? 0 : k];
      const PairTerm& term = state.pair_terms[entry / 4];
      visit(term, weight_of(term.weights, entry % 4), entry);
    }
  }
}

MUSLIN_FN const PairBlock& pairs_of(const State& state, uint32_t entry) {
  return state.pairs[entry / (4 * kBlock)];
}

/// How readily the closest points give way: the sum of weight^2 / mass.
template <class Real>
MUSLIN_FN Real inverse_mass(const Vec4<Real>& weights, const Vec4<Real>& of_nodes) {
  const Vec3<Real> w = weights.xyz;
  return dot({w.x * w.x, w.y * w.y, w.z * w.z}, of_nodes.xyz) + weights.w * weights.w * of_nodes.w;
}

/// Under VBD a pair's nodes move at once, so each must feel more than its own weight^2 of the pair's
/// stiffness. It feels its |weight| times its mass times this factor, which by Cauchy and Schwarz is enough.
/// A node that the pair does not touch stays free: held back, it would pump energy into a hard contact.
template <class Real>
MUSLIN_FN Real stiffness_factor(const Vec4<Real>& weights, const Vec4<Real>& inverse_masses, Real mass) {
  return (dot(abs(weights.xyz), inverse_masses.xyz) + abs(weights.w) * inverse_masses.w) * mass;
}

template <class Real>
MUSLIN_FN Sym3<Real> pair_stiffness(Vec3<Real> normal, Real along_normal, Real across) {
  return plus_identity(outer(normal, along_normal - across), across);
}

template <class Real>
MUSLIN_FN Contact<Real> contact_of(const PairBlock& block, int lane, Vec3<Real> normal, Real gap,
                                   Real share) {
  using L = Lanes<Real>;
  const Vec4<Real> memory = L::load(block.memory + lane);
  return {normal,
          gap,
          L::load(block.separation + lane),
          L::load(block.stiffness + lane) * share,
          L::load(block.friction + lane),
          {memory.xyz, memory.w, L::load(block.stop + lane)}};
}

/// Pairs with bodies follow those without, so the last lane tells whether a pack has any.
template <class Real>
MUSLIN_FN bool touches_body(const PairBlock& block, int lane) {
  return block.body[lane + Lanes<Real>::kWidth - 1] != 0;
}

/// The closest point of the pair's first side that is cloth. `x` holds positions.
template <class Real>
MUSLIN_FN Vec3<Real> point_on_cloth(const Gathered<Real>& x, const Vec4<Real>& weights) {
  const Vec3<Real>* at = x.xyz.at;
  const Vec3<Real> on_first = at[0] + (at[1] - at[0]) * max(weights.xyz.y, Real(0));
  const auto cloth_first = x.w.xyz.x > Real(0);
  return select(cloth_first && x.w.xyz.y == Real(0), at[0],
                select(cloth_first, on_first, on_first - combine(weights, x.xyz)));
}

/// From each pair's body to where it meets the cloth.
template <class Real>
MUSLIN_FN Vec3<Real> contact_arm(const Job& job, const PairBlock& block, int lane, int substep,
                                 const Gathered<Real>& x, const Vec4<Real>& weights) {
  using L = Lanes<Real>;
  Float4 origins[L::kWidth];
  for (int k = 0; k < L::kWidth; ++k) {
    Scalar::store(origins + k, body_origin(job, block.body[lane + k], substep));
  }
  return point_on_cloth(x, weights) - L::load(origins).xyz;
}

/// The share of their stiffness that pairs keep, which is less than 1 on a body too light for it.
template <class Real>
MUSLIN_FN Real bearable_share(const State& state, const PairBlock& block, int lane) {
  float shares[Lanes<Real>::kWidth];
  for (int k = 0; k < Lanes<Real>::kWidth; ++k) {
    const int index = state.rigid_body_of[block.body[lane + k]];
    shares[k] = index < 0 ? 1 : kMostCoupling / max(state.rigid_bodies[index].coupling, kMostCoupling);
  }
  return Lanes<Real>::load(shares);
}

/// Whether the present displacements take one side of the pair through the other.
MUSLIN_COLD bool passes_through(const State& state, const PairBlock& block, int lane) {
  const float keep = gap_to_keep(state.pair_work[&block - state.pairs].guard[lane].w, block.separation[lane]);
  return find_approach(gather_nodes<float>(state.position, block.node, lane).xyz,
                       gather_nodes<float>(state.move, block.node, lane).xyz, block.kind[lane],
                       block.depth[lane], block.radius[lane] + keep, abs(keep) / 4)
      .too_close;
}

/// The closest points where the present displacements end, with the distance that they start with.
template <class Real>
MUSLIN_FN Closest<Real> closest_at_end(const PairBlock& block, int lane, const Quad<Real>& x,
                                       const Quad<Real>& moves) {
  using L = Lanes<Real>;
  Closest<Real> end =
      closest(moved(x, moves, Real(1)), L::load(block.kind + lane), L::load(block.depth + lane));
  end.distance = end.distance - dot(end.normal, combine(end.weights, moves));
  return end;
}

/// The closest points that the force acts on: those of the end, so that a vertex that slides does not trip
/// over the rim of the next triangle. If they end on the wrong side, those of the start. `near` has the lanes
/// that matter.
template <class Real, class Mask>
MUSLIN_FN Closest<Real> acting_points(const State& state, const PairBlock& block, int lane,
                                      const Closest<Real>& start, const Closest<Real>& end, Mask near) {
  using L = Lanes<Real>;
  uint32_t turned = lane_bits(near && !(dot(start.normal, end.normal) > Real(0.5F)));
  if (turned == 0) return end;
  float through[L::kWidth] = {};
  for (; turned != 0; turned &= turned - 1) {
    through[lowest_bit(turned)] = passes_through(state, block, lane + lowest_bit(turned)) ? 1 : 0;
  }
  return select(L::load(through) > Real(0), start, end);
}

/// A triangle or an edge that tilts on a round body has to lift its load. This bounds the stiffness [N/m]
/// that one of its vertices feels from that.
template <class Real>
MUSLIN_FN Real rolling_stiffness(const Gathered<Real>& x, Real force, Real radius) {
  const auto cloth_edge = x.w.xyz.x > Real(0);
  const Vec3<Real> edge = select(cloth_edge, x.xyz.at[1] - x.xyz.at[0], x.xyz.at[3] - x.xyz.at[2]);
  return Real(2) * force * radius / (norm_squared(edge) + Real(kTiny));
}

/// Sides that start this far apart across the normal of the end, as a share of the separation, need no
/// closest points of the start: every test of the gap in physics/collision.h gives the same from there on.
inline constexpr float kPlainGap = kLeastGap;

/// Leaves the pairs' guards, and returns the points that their forces act on. `near` gets those that may
/// push.
template <class Real, class Mask>
MUSLIN_FN Closest<Real> place_pairs(const State& state, int pair, const Quad<Real>& x,
                                    const Quad<Real>& moves, Mask& near) {
  using L = Lanes<Real>;
  const PairBlock& block = state.pairs[pair / kBlock];
  PairWork& work = state.pair_work[pair / kBlock];
  const int lane = pair % kBlock;
  const Real kind = L::load(block.kind + lane);
  const Real depth = L::load(block.depth + lane);
  const Real radius = L::load(block.radius + lane);
  const Real separation = L::load(block.separation + lane);
  const auto ends_near = [&](const Closest<Real>& at) {
    return at.distance - radius + dot(at.normal, combine(at.weights, moves)) < separation ||
           L::load(block.stop + lane) > Real(0);
  };

  const Closest<Real> end = closest_at_end(block, lane, x, moves);
  const Real slab = slab_width(x, end.normal, kind) - radius;
  const auto plain = slab > separation * Real(kPlainGap) && depth == Real(0);
  near = ends_near(end);
  if (!any(!plain)) {
    L::store(work.guard + lane, end.normal, slab);
    L::store(work.clearance + lane, slab);
    return end;
  }
  const Closest<Real> start = closest(x, kind, depth);
  L::store(work.guard + lane, select(plain, end.normal, start.normal),
           select(plain, slab, start.distance - radius));
  L::store(work.clearance + lane, select(plain, slab, clear_distance(x, moves, start, kind) - radius));
  const auto unclear = !plain && ends_near(start);
  near = (plain && near) || unclear;
  return acting_points(state, block, lane, start, end, unclear);
}

MUSLIN_FN void fetch_next_pairs(const PairBlock& block, const PairWork& work) {
  fetch_ahead(block, &block, &block + 1);
  fetch_ahead(work, &work, work.force);
}

/// A float whose bit k is set where weight k is not zero. Most closest points lie on a rim.
template <class Real>
MUSLIN_FN Real slots_of(const Vec4<Real>& weights) {
  constexpr float kLastBitIsOne = 0x1p23F;
  const auto bit = [](Real weight, float value) { return select(weight == Real(0), Real(0), Real(value)); };
  return Real(kLastBitIsOne) + bit(weights.xyz.x, 1) + bit(weights.xyz.y, 2) + bit(weights.xyz.z, 4) +
         bit(weights.w, 8);
}

/// Finds how the pairs start the substep, and their forces at the present displacements.
template <class Real>
MUSLIN_FN void evaluate_pairs(const Job& job, int pair, int substep) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const PairBlock& block = state.pairs[pair / kBlock];
  PairWork& work = state.pair_work[pair / kBlock];
  const int lane = pair % kBlock;

  if (lane == 0) fetch_next_pairs(block, work);
  const Gathered<Real> x = gather_nodes<Real>(state.position, block.node, lane);
  const Quad<Real> moves = gather_nodes<Real>(state.move, block.node, lane).xyz;
  decltype(Real(0) < Real(0)) near{};
  const Closest<Real> nearest = place_pairs(state, pair, x.xyz, moves, near);
  if (!any(near)) {
    L::store(work.normal_stiffness + lane, Real(0));
    L::store(state.pair_slots + pair, Real(0));
    return;
  }

  const Real radius = L::load(block.radius + lane);
  L::store(work.normal + lane, nearest.normal, nearest.distance - radius);
  L::store(work.weights + lane, nearest.weights.xyz, nearest.weights.w);
  // The closest points of parallel edges jump from end to end. Such pairs fade out; their ends hold.
  Real share = select(near, min(nearest.crosswise * Real(100), Real(1)), Real(0));
  const bool with_body = touches_body<Real>(block, lane);
  if (with_body && job.model.rigid_body_count > 0) share = share * bearable_share<Real>(state, block, lane);
  const Contact<Real> contact = contact_of(block, lane, nearest.normal, nearest.distance - radius, share);
  const Response<Real> response = respond(contact, combine(nearest.weights, moves), job.command.contact);
  const bool projective = job.model.method == Method::kProjective;
  const Real mass = Real(1) / (inverse_mass(nearest.weights, x.w) + Real(1e-9F));
  const Real factor = projective ? mass : stiffness_factor(nearest.weights, x.w, mass);
  const Real along = response.normal_stiffness * factor;
  const Real across = response.tangential_stiffness * factor;
  const Real pressure = response.force.normal * mass;
  const Vec3<Real> force = nearest.normal * pressure + response.force.tangential * mass;
  L::store(work.normal_stiffness + lane, along);
  L::store(work.tangential_stiffness + lane, across);
  L::store(work.share + lane, share);

  Real slows = 1;
  if (with_body) {
    L::store(work.force + lane, force);
    L::store(work.arm + lane, contact_arm(job, block, lane, substep, x, nearest.weights));
    // On a body's face, the vertex is the pair's only unknown.
    slows = select(x.w.xyz.y == Real(0) && x.w.w == Real(0), Real(0), slows);
  }
  constexpr int kStride = sizeof(PairTerm) / sizeof(Float4);
  const Sym3<Real> stiffness = pair_stiffness(nearest.normal, along, across);
  L::store(state.pair_slots + pair, select(along == Real(0), Real(0), slots_of(nearest.weights)));
  PairTerm& term = state.pair_terms[pair];
  L::scatter(&term.weights, kStride, nearest.weights.xyz, nearest.weights.w);
  L::scatter(&term.force, kStride, force, pressure);
  L::scatter(&term.diagonal, kStride, stiffness.diagonal,
             projective ? rolling_stiffness(x, pressure, radius) : along * slows);
  L::scatter(&term.off, kStride, stiffness.off, across * slows);
}

}  // namespace muslin::MUSLIN_TARGET
