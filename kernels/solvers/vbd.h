// Vertex Block Descent (Chen, Liu, Yang and Yuksel, 2024): one Newton step on a vertex's own three
// unknowns with all others held. Vertices of one colour share no triangle, so they can move at once.
//
// Only the membrane and stitches are evaluated in every sweep. All else is frozen at the first guess, as a
// force and a stiffness around it: in a short substep it is soft beside inertia, and so needs no colours.
#pragma once

#include "kernels/physics/convergence.h"
#include "kernels/stages/forces.h"

namespace muslin::MUSLIN_TARGET {

/// A vertex counts as borne once its contacts press with this share of its weight.
inline constexpr float kBorneLoad = 0.5F;

/// The stiffness is per unit of the vertex's mass. `first` and `second` are the part of it that stands in for
/// other vertices and so slows convergence, along the normal and across it.
MUSLIN_FN ContactRecords frozen_contacts(const State& state, int vertex) {
  RecordSum force;
  RecordSum diagonal;
  RecordSum off;
  float pressure = 0;
  for_each_pair_term(state, vertex, [&](const PairTerm& term, float weight, uint32_t) {
    const float size = float_from(bits_of(weight) & 0x7FFFFFFFU);
    force.add(term.force, weight);
    diagonal.add(term.diagonal, size);
    off.add(term.off, size);
    pressure += term.force.w * size;
  });
  return {with_w(force.total(), pressure), diagonal.total(), off.total()};
}

template <class Real>
MUSLIN_FN void freeze_terms(const Job& job, int vertex) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const Real h = job.command.substep;
  const Vec4<Real> material = L::load(state.vertex_material + vertex);
  const Real mass = material.xyz.x;
  const Real damped = Real(1) + material.w / h;
  const Real bending = material.xyz.z * damped;
  const Vec3<Real> guess = L::load(state.guess + vertex).xyz;

  const ContactSum<Real> contacts =
      sum_contacts<Real>(state, vertex, [&](int i) { return frozen_contacts(state, i); });
  const VertexTerm<Real> term = ambient_term(job, vertex, mass, guess) +
                                VertexTerm<Real>{contacts.term.force + sum_hinges<Real>(job, vertex),
                                                 plus_identity(contacts.term.stiffness, bending) * mass};
  VertexBlock& out = state.vertex_terms[vertex / kBlock];
  store3(out.force, vertex % kBlock, term.force + term.stiffness * guess);
  store6(out.stiffness, vertex % kBlock, term.stiffness);

  const Real in_plane = error_left(material.xyz.y * damped * h * h, (bending + contacts.second) * h * h,
                                   job.command.iterations);
  const Real across = error_left(Real(0), (bending + contacts.first) * h * h, 1);
  L::store(state.acceleration + vertex, L::load(state.acceleration + vertex).xyz,
           trusted_share(max(in_plane, across)));
  const Real load = mass * Real(kBorneLoad * norm(spread<float>(job.command.gravity)));
  L::store(state.velocity + vertex, L::load(state.velocity + vertex).xyz,
           saturate(contacts.pressure / (load + Real(kTiny))));
}

/// The force on a vertex of all but the membrane, inertia included, and its stiffness.
template <class Real>
MUSLIN_FN VertexTerm<Real> other_term(const Job& job, int vertex, int substep, const Centre<Real>& centre) {
  const VertexBlock& frozen = job.state.vertex_terms[vertex / kBlock];
  const Sym3<Real> stiffness = load6<Real>(frozen.stiffness, vertex % kBlock);
  const Vec3<Real> force = load3<Real>(frozen.force, vertex % kBlock) - stiffness * centre.move;
  if (job.model.stitch_start == nullptr) return {force, stiffness};
  const Vec4<Real> stitches = sum_stitches(job, vertex, substep, centre);
  return {force + stitches.xyz, plus_identity(stiffness, stitches.w)};
}

template <bool kGeneral, class Real>
MUSLIN_FN VertexTerm<Real> sum_membrane(const Job& job, int vertex, const Centre<Real>& centre) {
  VertexTerm<Real> sum{};
  walk_fan<kGeneral>(job, vertex, centre,
                     [&](int, const auto&... triangle) { sum = sum + membrane_term<kGeneral>(triangle...); });
  return sum;
}

/// A thread at its strain limit is stiffer than the schedule assumed, so its guess deserves less trust.
template <class Real>
MUSLIN_FN void distrust_stiffened(const Job& job, int vertex, Vec3<Real> swept) {
  using L = Lanes<Real>;
  const Real scale =
      Real(0.5F * job.command.substep * job.command.substep) * L::load(job.state.position + vertex).w;
  const Real error = error_left((swept.x + swept.y + swept.z) * scale, Real(0), job.command.iterations);
  const Vec4<Real> acceleration = L::load(job.state.acceleration + vertex);
  L::store(job.state.acceleration + vertex, acceleration.xyz, min(acceleration.w, trusted_share(error)));
}

/// A correction up to this fast [m/s] turns a vertex's triangles too little for its stiffness to change.
inline constexpr float kSpeedForOneStiffness = 0.1F;

struct Sweep {
  bool renews;  ///< It finds the stiffness anew for every vertex, and not only for those that move far.
  bool is_last;
  bool moves;
};

template <class Real>
struct Descent {
  Vec3<Real> force;
  Factors<Real> factors;
};

template <class Real>
MUSLIN_FN Descent<Real> renew(const Job& job, int vertex, int substep, const Centre<Real>& centre,
                              Sweep sweep) {
  const bool general = job.model.fan_fabrics != nullptr;
  const VertexTerm<Real> membrane =
      general ? sum_membrane<true>(job, vertex, centre) : sum_membrane<false>(job, vertex, centre);
  const VertexTerm<Real> other = other_term(job, vertex, substep, centre);
  if (general && sweep.is_last) distrust_stiffened(job, vertex, membrane.stiffness.diagonal);
  return {membrane.force + other.force,
          factorise(other.stiffness + membrane.stiffness * Real(felt_share(job.command.iterations)))};
}

/// A correction that runs into a strain limit meets far more stiffness than it was found with, and would feed
/// the cloth energy. If the force at its end pulls back harder than over-relaxation explains, it is cut back
/// to where the chord between the two forces is zero. For a thread that stiffens, that is short of the
/// balance.
template <class Real>
MUSLIN_FN Vec3<Real> cut_back(const Job& job, int vertex, int substep, Centre<Real> centre, Vec3<Real> force,
                              Vec3<Real> correction) {
  constexpr float kMostOvershoot = 0.7F;  // see felt_share
  centre.move = centre.move + correction;
  const Real before = dot(force, correction);
  const Real after = dot(
      membrane_force<true>(job, vertex, centre) + other_term(job, vertex, substep, centre).force, correction);
  const auto too_far = before > Real(0) && after < before * Real(-kMostOvershoot);
  return correction * select(too_far, before / (before - after), Real(1));
}

/// Returns force . correction.
template <class Real>
MUSLIN_FN Real descend(const Job& job, int vertex, int substep, Sweep sweep) {
  using L = Lanes<Real>;
  const Centre<Real> centre(job.state, vertex);
  auto& kept = job.state.vertex_factors[vertex / kBlock].entry;
  const int lane = vertex % kBlock;
  const auto free = L::load(job.state.mobility + vertex) > Real(0);
  Vec3<Real> force = zero3<Real>();
  Vec3<Real> correction = zero3<Real>();
  auto outdated = Real(0) == Real(0);
  if (!sweep.renews) {
    force = membrane_force<false>(job, vertex, centre) + other_term(job, vertex, substep, centre).force;
    const Factors<Real> factors = {load3<Real>(kept, lane), load3<Real>(kept + 3, lane)};
    correction = select(free, solve(factors, force), zero3<Real>());
    const float far = kSpeedForOneStiffness * job.command.substep;
    outdated = norm_squared(correction) > Real(far * far);
  }
  if (any(outdated)) {
    const Descent<Real> fresh = renew(job, vertex, substep, centre, sweep);
    store3(kept, lane, select(outdated, fresh.factors.inverse_pivots, load3<Real>(kept, lane)));
    store3(kept + 3, lane, select(outdated, fresh.factors.lower, load3<Real>(kept + 3, lane)));
    force = select(outdated, fresh.force, force);
    correction = select(outdated && free, solve(fresh.factors, fresh.force), correction);
  }
  if (sweep.moves && job.model.limits_strain)
    correction = cut_back(job, vertex, substep, centre, force, correction);
  if (sweep.moves) L::store(job.state.move + vertex, centre.move + correction);
  if (sweep.is_last) load_holders(job, vertex, substep, force);
  return dot(force, correction);
}

/// Hinges and pairs must have been evaluated at the first guess.
template <class Executor>
MUSLIN_FN void solve_by_descent(Executor& executor, const Job& job, Progress& progress) {
  using Real = typename Executor::Real;
  const Model& model = job.model;
  const int substep = progress.substep;

  executor.each_node_pack(model, 0, model.vertex_count, [&](int vertex) { freeze_terms<Real>(job, vertex); });
  executor.barrier();
  executor.lap(kAssembly);

  const bool renews = model.fan_fabrics != nullptr;  // a thread may reach its strain limit in any sweep
  for (int done = 0; done < job.command.iterations; ++done) {
    const Sweep sweep = {renews || done == 0, done == job.command.iterations - 1, true};
    for (int colour = 0; colour < model.colour_count; ++colour) {
      const int first = model.colour_start[colour];
      executor.each_pack(model.colour_start[colour + 1] - first,
                         [&](int i) { descend<Real>(job, first + i, substep, sweep); });
      executor.barrier();
    }
  }
  progress.last_iterations = job.command.iterations;
  if (substep == job.command.substeps - 1) {
    const float work = executor.sum_packs(model.vertex_count, job.state.partial_sums, [&](int vertex) {
      return descend<Real>(job, vertex, substep, {renews, false, false});
    });
    progress.residual = residual_of(job.command, work);
  }
  executor.lap(kSolve);
}

}  // namespace muslin::MUSLIN_TARGET
