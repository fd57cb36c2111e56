// Vertex Block Descent (Chen, Liu, Yang and Yuksel, 2024): one Newton step on a vertex's own three
// unknowns with all others held. Vertices of one colour share no triangle, so they can move at once.
#pragma once

#include "kernels/physics/membrane.h"
#include "kernels/stages/motion.h"

namespace muslin::MUSLIN_TARGET {

/// The whole force on a vertex at the present displacements, inertia included, and its own stiffness.
template <class Real>
MUSLIN_FN VertexTerm<Real> vertex_term(const Job& job, int vertex) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const int lane = vertex % kBlock;
  const Vec3<Real> position = L::load(state.position + vertex).xyz;
  const Vec3<Real> move = L::load(state.move + vertex).xyz;
  const Vec4<Real> moduli = L::gather(state.fabric_moduli, job.model.fabric_of + vertex);
  const Real damping_time = L::gather(state.fabric_rates, job.model.fabric_of + vertex).xyz.x;
  const Membrane<Real> fabric = {moduli.xyz.x, moduli.xyz.y, moduli.xyz.z, moduli.w,
                                 damping_time * Real(1.0F / job.command.substep)};

  const VertexBlock& others = state.vertex_terms[vertex / kBlock];
  const Sym3<Real> stiffness = {load3<Real>(others.stiffness, lane), load3<Real>(others.stiffness + 3, lane)};
  VertexTerm<Real> sum = {load3<Real>(others.force, lane) - stiffness * move, stiffness};

  const FanRow* row = job.model.fans + job.model.fan_start[vertex / kBlock];
  const FanRow* end = job.model.fans + job.model.fan_start[vertex / kBlock + 1];
  const auto spoke_of = [&](const FanRow& fan) __attribute__((always_inline)) {
    const Vec3<Real> change = L::gather(state.move, fan.neighbour + lane).xyz - move;
    return Spoke<Real>{(L::gather(state.position, fan.neighbour + lane).xyz - position) + change, change};
  };
  Spoke<Real> previous = spoke_of(*row);
  while (++row < end) {
    const Spoke<Real> current = spoke_of(*row);
    const Corner<Real> rest = {L::load(row->area + lane), L::load(row->u_previous + lane),
                               L::load(row->u_current + lane), L::load(row->v_previous + lane),
                               L::load(row->v_current + lane)};
    sum = sum + membrane_term(previous, current, rest, fabric);
    previous = current;
  }
  return sum;
}

/// What is left unbalanced at a pinned vertex is the force on the body that holds it.
template <class Real>
MUSLIN_FN void load_holders(const Job& job, int vertex, int substep, uint32_t held, Vec3<Real> force) {
  Float4 forces[Lanes<Real>::kWidth];
  Lanes<Real>::store(forces, force);
  for (; held != 0; held &= held - 1) {
    const int node = vertex + lowest_bit(held);
    const int body = job.state.anchors[node].body;
    if (body <= 0) continue;
    load_body(job, body, substep, spread<float>(job.state.position[node]),
              spread<float>(forces[node - vertex]));
  }
}

template <class Real>
MUSLIN_FN void descend(const Job& job, int vertex, int substep, bool last_sweep) {
  using L = Lanes<Real>;
  const VertexTerm<Real> term = vertex_term<Real>(job, vertex);
  const auto free = L::load(job.state.mobility + vertex) > Real(0);
  const Vec3<Real> move = L::load(job.state.move + vertex).xyz;
  L::store(job.state.move + vertex, select(free, move + solve(term.stiffness, term.force), move));
  if (last_sweep && any(!free)) load_holders(job, vertex, substep, lane_bits(!free), term.force);
}

template <class Executor>
MUSLIN_FN void solve_by_descent(Executor& executor, const Job& job, int substep) {
  using Real = typename Executor::Real;
  for (int sweep = 1; sweep <= job.command.sweeps; ++sweep) {
    const bool last = sweep == job.command.sweeps;
    for (int colour = 0; colour < job.model.colour_count; ++colour) {
      const int first = job.model.colour_start[colour];
      executor.each_pack(job.model.colour_start[colour + 1] - first,
                         [&](int i) { descend<Real>(job, first + i, substep, last); });
      executor.barrier();
    }
  }
}

}  // namespace muslin::MUSLIN_TARGET
