// The pairs' forces at the present displacements, and how vertices gather them.
#pragma once

#include "kernels/collision/narrow_phase.h"
#include "kernels/data/wrenches.h"
#include "kernels/terms/contact.h"

namespace muslin::MUSLIN_TARGET {

MUSLIN_FN ContactLaw contact_law(const Command& command) {
  return {command.substep, command.penalty_time, command.multiplier_time, command.baumgarte, kMinGap};
}

template <class Real>
MUSLIN_FN Contact<Real> contact_of(const PairBlock& block, int lane, const Axis<Real>& axis,
                                   Real stiffness_fraction) {
  const ContactForce<Real> force = load<Real>(block.force + lane);
  return {axis.normal,
          axis.gap,
          load<Real>(block.contact_distance + lane),
          load<Real>(block.stiffness + lane) * stiffness_fraction,
          load<Real>(block.friction + lane),
          {force.tangential, force.normal, load<Real>(block.multiplier + lane)}};
}

template <class Real>
MUSLIN_FN Sym3<Real> pair_hessian(Vec3<Real> normal, Real along_normal, Real across) {
  return plus_identity(outer(normal, along_normal - across), across);
}

/// Pairs with bodies follow those without, so the last lane tells whether a pack has any.
template <class Real>
MUSLIN_FN bool touches_body(const PairBlock& block, int lane) {
  return block.body[lane + kWidth<Real> - 1] != 0;
}

/// A body's nodes lie under its surface, by the radius of a round shape. This is what the body's rotation
/// adds to a pair's shift at `distance` from them. It is the same whichever side the body is on.
template <class Real>
MUSLIN_FN Vec3<Real> rolling_shift(Vec3<Real> rotation, Vec3<Real> normal, Real distance) {
  return cross(normal, rotation) * distance;
}

/// The fraction of their stiffness that pairs keep, which is less than 1 on a body too light for it.
template <class Real>
MUSLIN_FN Real bearable_fraction(const Model& model, const State& state, const PairBlock& block, int lane) {
  float fractions[kWidth<Real>];
  for (int k = 0; k < kWidth<Real>; ++k) {
    const int index = model.rigid_body_of[block.body[lane + k]];
    fractions[k] = index < 0 ? 1 : kMaxCoupling / max(state.rigid_bodies[index].coupling, kMaxCoupling);
  }
  return load<Real>(fractions);
}

MUSLIN_FN void prefetch_next_pairs(const PairBlock& block, const PairWork& work) {
  prefetch(block, &block, &block + 1);
  prefetch(work, &work, work.force);
}

/// A pair as a solver's *coupling* sees it. The coupling is a type with
///   scale(pair)                  the factor from the law's stiffnesses [1/s^2] to those that the solver
///   works with; extras(pair, along, across)  two numbers for PairTerm, given those stiffnesses.
template <class Real>
struct CoupledPair {
  const AtNodes<Real>& x;  ///< Positions and inverse masses.
  const Vec4<Real>& weights;
  Real mass, normal_force, radius;
  bool pack_has_body;
};

template <class Real>
struct Extras {
  Real first, second;
};

/// Where a solve stands when it evaluates the pairs.
struct Iterate {
  int substep;
  bool is_predictor;
  bool keeps_geometry;  ///< Whether pairs keep the closest points and normals of the evaluation before.
  /// What the bodies with mass press with [N], under Command::solves_bodies. No core has to bear more.
  float body_load;
};

/// One step of Newton's method for the cores of a pack, at the gap that the displacements lead to.
template <class Real>
MUSLIN_FN CoreTangent<Real> update_cores(PairWork& work, int lane, const Contact<Real>& contact, Real gap,
                                         Real mass, const Iterate& iterate) {
  const Real max_force = Real(iterate.body_load) / mass;
  Core<Real> core = {contact.contact_distance,
                     min(contact.stiffness * Real(kCrushingLoad), max_force) + Real(kTiny), max_force};
  // A pair may start closer than its load explains, if it is new or was pushed there. Its core then counts as
  // thinner, and grows back as its force doubles from substep to substep, so that it flings nothing.
  const Real start = max(contact.gap, contact.contact_distance * Real(kMinGap));
  core.contact_distance =
      core.contact_distance * min(start / core.gap_at(Real(2) * contact.history.normal), Real(1));
  const Real along_tangent =
      load<Real>(work.core_force + lane) +
      load<Real>(work.core_stiffness + lane) * (load<Real>(work.core_gap + lane) - gap);
  const Real earlier = iterate.is_predictor ? Real(0) : load<Real>(work.core_reached + lane);
  const Real reached = iterate.is_predictor ? core.force_at(start) : max(along_tangent, earlier);
  const CoreTangent<Real> found = core.tangent(min(reached, core.force_at(gap)), gap);
  const auto acts = contact.stiffness > Real(0);  // other lanes end as they do in a pack that is passed over
  store(work.core_reached + lane, select(acts, reached, earlier));
  const CoreTangent<Real> tangent = {select(acts, found.force, Real(0)),
                                     select(acts, found.stiffness, Real(0))};
  store(work.core_force + lane, tangent.force);
  store(work.core_stiffness + lane, tangent.stiffness);
  store(work.core_gap + lane, gap);
  return tangent;
}

/// Runs the narrow phase for a pack of pairs, and finds their forces at the present displacements.
template <class Coupling, class Real>
MUSLIN_FN void evaluate_pairs(const Model& model, const State& state, const ContactCache& contacts,
                              PairWorkspace& out, int pair, const Iterate& iterate) {
  const PairBlock& block = contacts.pairs[pair / kBlock];
  PairWork& work = out.blocks[pair / kBlock];
  const int lane = pair % kBlock;
  if (lane == 0) prefetch_next_pairs(block, work);
  const AtNodes<Real> x = gather_nodes<Real>(state.position.data, block.node, lane);
  const Quad<Real> u = gather_nodes<Real>(state.displacement.data, block.node, lane).xyz;
  Real fraction = 0;
  if (iterate.keeps_geometry) {
    fraction = load<Real>(work.stiffness_fraction + lane);
  } else {
    decltype(Real(0) < Real(0)) near{};
    const Closest<Real> nearest = run_narrow_phase(state, block, work, lane, x.xyz, u, near);
    // The closest points of parallel edges jump from end to end. Such pairs fade out; their ends hold.
    fraction = select(near, min(nearest.crosswise * Real(100), Real(1)), Real(0));
    if (any(near)) {
      store(work.axis + lane, nearest.normal, nearest.distance - load<Real>(block.radius + lane));
      store(work.weights + lane, nearest.weights.xyz, nearest.weights.w);
    }
  }
  if (!any(fraction > Real(0))) {
    store(work.stiffness_fraction + lane, Real(0));
    store(work.normal_stiffness + lane, Real(0));
    store(out.acting_slots + pair, Real(0));
    if (model.command.solves_bodies) {
      store(work.core_force + lane, Real(0));
      store(work.core_stiffness + lane, Real(0));
      store(work.core_gap + lane, Real(0));
      if (iterate.is_predictor) store(work.core_reached + lane, Real(0));
    }
    return;
  }

  const Real radius = load<Real>(block.radius + lane);
  const Vec4<Real> weights = load<Real>(work.weights + lane);
  const Axis<Real> axis = load<Real>(work.axis + lane);
  const bool with_body = touches_body<Real>(block, lane);
  if (with_body && model.rigid_body_count > 0 && !model.command.solves_bodies)
    fraction = fraction * bearable_fraction<Real>(model, state, block, lane);
  Contact<Real> contact = contact_of(block, lane, axis, fraction);
  Vec3<Real> shift = combine(weights, u);
  if (with_body) {
    Float3 origins[kWidth<Real>];
    Float3 rotations[kWidth<Real>];
    for (int k = 0; k < kWidth<Real>; ++k) {
      const BodyMotion& motion = state.motions[block.body[lane + k]];
      store(origins + k, body_origin(model.command, motion, iterate.substep) +
                             motion.travel * substep_fraction(model.command, motion));
      store(rotations + k, substep_rotation(model.command, motion));
    }
    const Vec3<Real> rolling = rolling_shift(load<Real>(rotations).xyz, axis.normal, axis.gap + radius);
    store(work.rolling + lane, rolling);
    // The closest points are those of the substep's end. From its start, the normal force would brake a
    // rolling ball.
    const Vec3<Real> moved = point_on_cloth<Real>({u, x.numbers}, weights);
    store(work.arm + lane, (point_on_cloth(x, weights) - load<Real>(origins).xyz) + moved);
    shift = shift + rolling;
  }
  const Real mass = Real(1) / (inverse_mass(weights, x.numbers) + Real(1e-9F));
  if (model.command.solves_bodies) {
    const Real gap = max(contact.gap, contact.contact_distance * Real(kMinGap)) + dot(contact.normal, shift);
    contact.core = update_cores(work, lane, contact, gap, mass, iterate);
  }
  const Response<Real> response = respond(contact, shift, contact_law(model.command), iterate.is_predictor);
  const CoupledPair<Real> coupled = {x, weights, mass, response.force.normal * mass, radius, with_body};
  const Real along = response.normal_stiffness * Coupling::scale(coupled);
  const Real across = response.tangential_stiffness * Coupling::scale(coupled);
  const Vec3<Real> force = axis.normal * coupled.normal_force + response.force.tangential * mass;
  store(work.normal_stiffness + lane, along);
  store(work.tangential_stiffness + lane, across);
  store(work.stiffness_fraction + lane, fraction);
  if (with_body) store(work.force + lane, force);

  // Most closest points lie on an edge or a corner, so that some of the weights are zero.
  const auto bit = [](Real weight, float value) { return select(weight == Real(0), Real(0), Real(value)); };
  const Real slots =
      bit(weights.xyz.x, 1) + bit(weights.xyz.y, 2) + bit(weights.xyz.z, 4) + bit(weights.w, 8);
  store(out.acting_slots + pair, select(along == Real(0), Real(0), slots));
  constexpr int kStride = sizeof(PairTerm) / sizeof(Float3);
  const Sym3<Real> hessian = pair_hessian(axis.normal, along, across);
  const Extras<Real> extras = Coupling::extras(coupled, along, across);
  PairTerm& term = out.terms[pair];
  store<kStride>(&term.weights, weights.xyz, weights.w);
  store<kStride>(&term.force, force, coupled.normal_force);
  store<kStride>(&term.diagonal, hessian.diagonal, extras.first);
  store<kStride>(&term.off, hessian.off, extras.second);
}

/// Calls visit(term, weight, pair) for each pair whose force acts on the vertex, after evaluate_pairs.
template <class Visit>
MUSLIN_FN void for_each_pair_term(const ContactCache& contacts, const PairWorkspace& work, int vertex,
                                  const Visit& visit) {
  // A CPU cannot predict which pairs are active, so it first picks them out of a run without a branch.
#ifdef __CUDACC__
  constexpr int kRun = 1;
#else
  constexpr int kRun = 64;
#endif
  const int end = contacts.incidence_start[vertex + 1];
  for (int at = contacts.incidence_start[vertex]; at < end;) {
    uint32_t active[kRun];
    int count = 0;
    for (const int stop = end - at < kRun ? end : at + kRun; at < stop; ++at) {
      const auto entry = active[kRun == 1 ? 0 : count] = static_cast<uint32_t>(contacts.incidences[at]);
      count += work.acting_slots[entry / 4] >> entry % 4 & 1;
    }
    for (int k = 0; k < count; ++k) {
      const uint32_t entry = active[kRun == 1 ? 0 : k];
      const PairTerm& term = work.terms[entry / 4];
      visit(term, weight_of(term.weights, entry % 4), entry / 4);
    }
  }
}

/// The sum of a vertex's pairs' terms, with three more numbers that the solver wants added up.
template <class Real>
struct ContactSum {
  VertexTerm<Real> term;
  Real normal_force;
  Extras<Real> extras;
};

/// The same for one vertex, as records.
struct ContactRecords {
  Vec4<float> force, diagonal, off;
};

/// Fills a pack from sum_of(vertex), which works on one vertex at a time.
template <class Real, class SumOf>
MUSLIN_FN ContactSum<Real> sum_contacts(const ContactCache& contacts, int vertex, const SumOf& sum_of) {
  if (contacts.incidence_start[vertex] == contacts.incidence_start[vertex + kWidth<Real>]) return {};
  Vec4<float> records[3][kWidth<Real>];
  for (int k = 0; k < kWidth<Real>; ++k) {
    const ContactRecords sum = sum_of(vertex + k);
    records[0][k] = sum.force;
    records[1][k] = sum.diagonal;
    records[2][k] = sum.off;
  }
  const Vec4<Real> force = load<Real>(records[0]);
  const Vec4<Real> diagonal = load<Real>(records[1]);
  const Vec4<Real> off = load<Real>(records[2]);
  return {{force.xyz, {diagonal.xyz, off.xyz}}, force.w, {diagonal.w, off.w}};
}

/// For solvers that move all of a pair's nodes at once, each by its own block. A node must then feel more
/// than its weight^2 of the pair's stiffness. It feels its |weight| times its mass times the scale, which by
/// Cauchy and Schwarz is enough. A node that the pair does not touch stays free: held back, it would pump
/// energy into a hard contact.
struct JacobiCoupling {
  template <class Real>
  MUSLIN_FN static Real scale(const CoupledPair<Real>& pair) {
    const Vec4<Real>& inverse_masses = pair.x.numbers;
    return (dot(abs(pair.weights.xyz), inverse_masses.xyz) + abs(pair.weights.w) * inverse_masses.w) *
           pair.mass;
  }

  /// The stiffness that stands in for other vertices and so slows convergence, along the normal and across
  /// it.
  template <class Real>
  MUSLIN_FN static Extras<Real> extras(const CoupledPair<Real>& pair, Real along, Real across) {
    if (!pair.pack_has_body) return {along, across};
    // On a body's face, the vertex is the pair's only unknown.
    const Real slows =
        select(pair.x.numbers.xyz.y == Real(0) && pair.x.numbers.w == Real(0), Real(0), Real(1));
    return {along * slows, across * slows};
  }

  /// The Hessian is per unit of the vertex's mass.
  template <class Real>
  MUSLIN_FN static ContactSum<Real> sum(const ContactCache& contacts, const PairWorkspace& work, int first) {
    return sum_contacts<Real>(contacts, first, [&](int vertex) {
      RecordSum force;
      RecordSum diagonal;
      RecordSum off;
      float normal_force = 0;
      for_each_pair_term(contacts, work, vertex, [&](const PairTerm& term, float weight, uint32_t) {
        const float size = float_from(bits_of(weight) & 0x7FFFFFFFU);
        force.add(term.force, weight);
        diagonal.add(term.diagonal, size);
        off.add(term.off, size);
        normal_force += term.force.normal * size;
      });
      return ContactRecords{{force.total().xyz, normal_force}, diagonal.total(), off.total()};
    });
  }
};

}  // namespace muslin::MUSLIN_TARGET
