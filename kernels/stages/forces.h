// The forces on a vertex that every solver gathers in the same way.
#pragma once

#include "kernels/physics/air.h"
#include "kernels/physics/membrane.h"
#include "kernels/physics/stitch.h"
#include "kernels/stages/bending.h"
#include "kernels/stages/contact.h"

namespace muslin::MUSLIN_TARGET {

/// One phase: the forces of all hinges and pairs at the present displacements.
template <class Executor>
MUSLIN_FN void evaluate_elements(Executor& executor, const Job& job, const Progress& progress) {
  using Real = typename Executor::Real;
  const int substep = progress.substep;
  executor.each_pack(job.model.hinge_count, [&](int hinge) { bend<Real>(job, hinge); });
  executor.lap(kBending);
  executor.each_pack(whole_blocks(progress.pair_count),
                     [&](int pair) { evaluate_pairs<Real>(job, pair, substep); });
  executor.barrier();
  executor.lap(kContact);
}

template <class Real>
MUSLIN_FN Vec3<Real> sum_hinges(const Job& job, int vertex) {
  const int* rows = job.model.hinge_row_start + vertex / kBlock;
  Vec3<Real> sum = zero3<Real>();
  for (int row = rows[0]; row < rows[1]; ++row) {
    sum = sum +
          Lanes<Real>::gather(job.state.hinge_forces, job.model.hinge_rows[row].index + vertex % kBlock).xyz;
  }
  return sum;
}

/// The pairs' terms for a vertex, and three more numbers that the solver wants added up.
template <class Real>
struct ContactSum {
  VertexTerm<Real> term;
  Real pressure, first, second;
};

/// The same for one vertex, with those three in w.
struct ContactRecords {
  Float4 force, diagonal, off;
};

/// Fills a pack from sum_of(vertex), which works on one vertex at a time.
template <class Real, class SumOf>
MUSLIN_FN ContactSum<Real> sum_contacts(const State& state, int vertex, const SumOf& sum_of) {
  using L = Lanes<Real>;
  if (state.incidence_start[vertex] == state.incidence_start[vertex + L::kWidth]) return {};
  Float4 records[3][L::kWidth];
  for (int k = 0; k < L::kWidth; ++k) {
    const ContactRecords sum = sum_of(vertex + k);
    records[0][k] = sum.force;
    records[1][k] = sum.diagonal;
    records[2][k] = sum.off;
  }
  const Vec4<Real> force = L::load(records[0]);
  const Vec4<Real> diagonal = L::load(records[1]);
  const Vec4<Real> off = L::load(records[2]);
  return {{force.xyz, {diagonal.xyz, off.xyz}}, force.w, diagonal.w, off.w};
}

MUSLIN_FN Float4 with_w(Float4 record, float w) { return {record.x, record.y, record.z, w}; }

/// The vertex's normal times its share of the area around it, however the triangles are wound.
template <class Real>
MUSLIN_FN Vec3<Real> area_vector(const Job& job, int vertex) {
  using L = Lanes<Real>;
  const int* rows = job.model.fan_start + vertex / kBlock;
  const int lane = vertex % kBlock;
  const Vec3<Real> centre = L::load(job.state.position + vertex).xyz;
  Vec3<Real> previous = zero3<Real>();
  Vec3<Real> sum = zero3<Real>();
  for (int row = rows[0]; row < rows[1]; ++row) {
    const FanRow& fan = job.model.fans[row];
    const Vec3<Real> spoke = L::gather(job.state.position, fan.neighbour + lane).xyz - centre;
    const Vec3<Real> face = cross(previous, spoke);
    const Real side = select(dot(face, sum) < Real(0), Real(-1), Real(1));
    sum = sum + face * select(L::load(fan.area + lane) > Real(0), side, Real(0));
    previous = spoke;
  }
  return sum * Real(1.0F / 6);
}

/// Inertia, weight, air and a compliant gripper's spring, at this displacement.
template <class Real>
MUSLIN_FN VertexTerm<Real> ambient_term(const Job& job, int vertex, Real mass, Vec3<Real> move) {
  const Command& command = job.command;
  const Real rate = 1.0F / command.substep;
  const Vec3<Real> velocity = move * rate;
  const Vec3<Real> slowed = Lanes<Real>::load(job.state.velocity + vertex).xyz - velocity;
  const Vec3<Real> acceleration =
      slowed * rate + spread<Real>(command.gravity) - velocity * Real(command.air_damping);
  VertexTerm<Real> term = {acceleration * mass,
                           plus_identity(Sym3<Real>{}, mass * rate * (rate + Real(command.air_damping)))};
  if (command.grips_work) {
    const Vec4<Real> tether = Lanes<Real>::load(job.state.tethers + vertex);
    term = {term.force + (tether.xyz - move) * tether.w, plus_identity(term.stiffness, tether.w)};
  }
  if (command.air.on_triangles) {
    const VertexBlock& air = job.state.air_terms[vertex / kBlock];
    const Sym3<Real> resistance = load6<Real>(air.stiffness, vertex % kBlock);
    return term +
           VertexTerm<Real>{load3<Real>(air.force, vertex % kBlock) + resistance * slowed, resistance * rate};
  }
  if (command.drag == 0) return term;
  return term + drag_term(area_vector<Real>(job, vertex), velocity - spread<Real>(command.wind),
                          Real(command.drag), rate);
}

/// A vertex where it starts the substep, and its present displacement.
template <class Real>
struct Centre {
  Vec3<Real> position, move;

  MUSLIN_FN Centre(const State& state, int vertex)
      : position(Lanes<Real>::load(state.position + vertex).xyz),
        move(Lanes<Real>::load(state.move + vertex).xyz) {}

  /// Formed from differences of like things, so that a small displacement keeps its digits.
  [[nodiscard]] MUSLIN_FN Spoke<Real> spoke_to(const State& state, const int* neighbours) const {
    const Vec3<Real> change = Lanes<Real>::gather(state.move, neighbours).xyz - move;
    return {(Lanes<Real>::gather(state.position, neighbours).xyz - position) + change, change};
  }
};

template <class Real>
MUSLIN_FN Membrane<Real> fabric_at(const Job& job, const int* fabrics) {
  const Vec4<Real> moduli = Lanes<Real>::gather(job.state.fabric_moduli, fabrics);
  const Vec4<Real> limit = Lanes<Real>::gather(job.state.fabric_limits, fabrics);
  return {moduli.xyz.x,
          moduli.xyz.y,
          moduli.xyz.z,
          moduli.w,
          limit.w * Real(1.0F / job.command.substep),
          {limit.xyz.x, limit.xyz.y, limit.xyz.z}};
}

/// Calls visit(row, first spoke, second spoke, corner, fabric) for each fan row of a vertex but its first.
/// `kGeneral` says whether the model has fan_fabrics.
template <bool kGeneral, class Real, class Visit>
MUSLIN_FN void walk_fan(const Job& job, int vertex, const Centre<Real>& centre, const Visit& visit) {
  using L = Lanes<Real>;
  const Model& model = job.model;
  const int lane = vertex % kBlock;
  Membrane<Real> fabric = fabric_at<Real>(job, model.fabric_of + vertex);
  int row = model.fan_start[vertex / kBlock];
  const int end = model.fan_start[vertex / kBlock + 1];
  Spoke<Real> previous = centre.spoke_to(job.state, model.fans[row].neighbour + lane);
  while (++row < end) {
    const FanRow& fan = model.fans[row];
    const Spoke<Real> current = centre.spoke_to(job.state, fan.neighbour + lane);
    const Corner<Real> rest = {L::load(fan.area + lane), L::load(fan.u_previous + lane),
                               L::load(fan.u_current + lane), L::load(fan.v_previous + lane),
                               L::load(fan.v_current + lane)};
    if constexpr (kGeneral) fabric = fabric_at<Real>(job, model.fan_fabrics[row].index + lane);
    visit(row, previous, current, rest, fabric);
    previous = current;
  }
}

template <bool kGeneral, class Real>
MUSLIN_FN Vec3<Real> membrane_force(const Job& job, int vertex, const Centre<Real>& centre) {
  Vec3<Real> sum = zero3<Real>();
  walk_fan<kGeneral>(job, vertex, centre,
                     [&](int, const Spoke<Real>& first, const Spoke<Real>& second, const Corner<Real>& rest,
                         const Membrane<Real>& fabric) {
                       sum = sum + corner_force(stress_of<kGeneral>(first, second, rest, fabric), rest);
                     });
  return sum;
}

/// The stitches' force, and their stiffness in w.
template <class Real>
MUSLIN_FN Vec4<Real> sum_stitches(const Job& job, int vertex, int substep, const Centre<Real>& centre) {
  using L = Lanes<Real>;
  const int* rows = job.model.stitch_start + vertex / kBlock;
  const int lane = vertex % kBlock;
  const Real now = job.state.control->time + job.command.substep * static_cast<float>(substep + 1);
  Vec4<Real> sum{};
  for (int row = rows[0]; row < rows[1]; ++row) {
    const StitchRow& stitch = job.model.stitches[row];
    const Real stiffness = L::load(stitch.stiffness + lane);
    const Vec3<Real> span = centre.spoke_to(job.state, stitch.partner + lane).now;
    sum = {sum.xyz + stitch_force(span, stiffness, L::load(stitch.closed_at + lane) - now),
           sum.w + stiffness};
  }
  return sum;
}

/// Turns the sum over vertices of force . (the correction that it calls for) into an RMS acceleration.
MUSLIN_FN float residual_of(const Command& command, float work) {
  return sqrt(abs(work) / command.mass) / command.substep;
}

}  // namespace muslin::MUSLIN_TARGET
