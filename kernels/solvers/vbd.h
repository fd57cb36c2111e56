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

/// Per unit of the vertex's mass. Also adds up, along the normal and across it, the stiffness that stands in
/// for other vertices and so slows convergence.
MUSLIN_FN ContactSum<float> frozen_contacts(const State& state, int vertex) {
  ContactSum<float> sum{};
  for_each_active_pair(state, vertex, [&](const PairWork& work, uint32_t lane, float weight, uint32_t entry) {
    const Vec4<float> force = Scalar::load(work.force + lane);
    const float along = work.normal_stiffness[lane] * abs(weight);
    const float across = force.w * abs(weight);
    sum.term = sum.term + VertexTerm<float>{force.xyz * weight,
                                            pair_stiffness(spread<float>(work.normal[lane]), along, across)};
    // On a body's face, the vertex is the pair's only unknown.
    const PairBlock& block = pairs_of(state, entry);
    const bool alone =
        entry % 4 == 0 && block.body[lane] != 0 && !is_kind(block.kind[lane], PairKind::kEdgeEdge);
    sum.first += alone ? 0 : along;
    sum.second += alone ? 0 : across;
    sum.pressure += dot(force.xyz, spread<float>(work.normal[lane])) * abs(weight);
  });
  return sum;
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

/// The whole force on a vertex at the present displacements, inertia included, and its own stiffness.
template <bool kGeneral, class Real>
MUSLIN_FN VertexTerm<Real> vertex_term(const Job& job, int vertex, int substep, const Centre<Real>& centre) {
  const VertexBlock& frozen = job.state.vertex_terms[vertex / kBlock];
  const Sym3<Real> stiffness = load6<Real>(frozen.stiffness, vertex % kBlock);
  VertexTerm<Real> sum = {load3<Real>(frozen.force, vertex % kBlock) - stiffness * centre.move, stiffness};
  walk_fan<kGeneral>(job, vertex, centre,
                     [&](int, const auto&... triangle) { sum = sum + membrane_term<kGeneral>(triangle...); });
  if (job.model.stitch_start == nullptr) return sum;
  const Vec4<Real> stitches = sum_stitches(job, vertex, substep, centre);
  return {sum.force + stitches.xyz, plus_identity(sum.stiffness, stitches.w)};
}

/// A thread at its strain limit is stiffer than the schedule assumed, so its guess deserves less trust.
template <class Real>
MUSLIN_FN void distrust_stiffened(const Job& job, int vertex, Vec3<Real> diagonal) {
  using L = Lanes<Real>;
  const Vec3<Real> swept =
      diagonal - load3<Real>(job.state.vertex_terms[vertex / kBlock].stiffness, vertex % kBlock);
  const Real scale =
      Real(0.5F * job.command.substep * job.command.substep) * L::load(job.state.position + vertex).w;
  const Real error = error_left((swept.x + swept.y + swept.z) * scale, Real(0), job.command.iterations);
  const Vec4<Real> acceleration = L::load(job.state.acceleration + vertex);
  L::store(job.state.acceleration + vertex, acceleration.xyz, min(acceleration.w, trusted_share(error)));
}

enum class Sweep { kEarly, kLast, kMeasure };

/// Returns force . correction. A measuring sweep moves nothing.
template <class Real>
MUSLIN_FN Real descend(const Job& job, int vertex, int substep, Sweep sweep) {
  using L = Lanes<Real>;
  const bool general = job.model.fan_fabrics != nullptr;
  const Centre<Real> centre(job.state, vertex);
  const VertexTerm<Real> term = general ? vertex_term<true>(job, vertex, substep, centre)
                                        : vertex_term<false>(job, vertex, substep, centre);
  const auto free = L::load(job.state.mobility + vertex) > Real(0);
  const Vec3<Real> correction = select(free, solve(term.stiffness, term.force), zero3<Real>());
  if (sweep != Sweep::kMeasure) L::store(job.state.move + vertex, centre.move + correction);
  if (sweep == Sweep::kLast) {
    load_holders(job, vertex, substep, term.force);
    if (general) distrust_stiffened(job, vertex, term.stiffness.diagonal);
  }
  return dot(term.force, correction);
}

/// Hinges and pairs must have been evaluated at the first guess.
template <class Executor>
MUSLIN_FN void solve_by_descent(Executor& executor, const Job& job, Progress& progress) {
  using Real = typename Executor::Real;
  const Model& model = job.model;
  const int substep = progress.substep;

  executor.each_pack(model.vertex_count, [&](int vertex) { freeze_terms<Real>(job, vertex); });
  executor.barrier();
  executor.lap(kAssembly);

  for (int left = job.command.iterations; left > 0; --left) {
    const Sweep sweep = left == 1 ? Sweep::kLast : Sweep::kEarly;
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
      return descend<Real>(job, vertex, substep, Sweep::kMeasure);
    });
    progress.residual = residual_of(job.command, work);
  }
  executor.lap(kSolve);
}

}  // namespace muslin::MUSLIN_TARGET
