// Gathers, for each vertex, all that acts on it besides the membrane: inertia, weight, air, bending and
// contact, as a force at the first guess and a stiffness around it.
#pragma once

#include "kernels/physics/air.h"
#include "kernels/physics/convergence.h"
#include "kernels/stages/contact.h"

namespace muslin::MUSLIN_TARGET {

/// The pairs' forces on a vertex, and their stiffness per unit of its mass.
template <class Real>
struct ContactSum {
  VertexTerm<Real> term;
  /// The part of the stiffness that stands in for other vertices, and so slows convergence.
  Real frozen_normal, frozen_tangential;
};

MUSLIN_FN ContactSum<float> sum_contacts_of(const State& state, int vertex) {
  ContactSum<float> sum{};
  const int end = state.incidence_start[vertex + 1];
  for (int at = state.incidence_start[vertex]; at < end; ++at) {
    const auto entry = static_cast<uint32_t>(state.incidences[at]);
    const PairBlock& block = state.pairs[entry / (4 * kBlock)];
    const uint32_t lane = entry / 4 % kBlock;
    if (block.normal_stiffness[lane] == 0) continue;
    const Vec4<float> force = Scalar::load(block.force + lane);
    const float weight = weight_of(block.weights[lane], entry % 4);
    const float along_normal = block.normal_stiffness[lane] * abs(weight);
    const float across = force.w * abs(weight);
    sum.term =
        sum.term + VertexTerm<float>{force.xyz * weight,
                                     pair_stiffness(spread<float>(block.normal[lane]), along_normal, across)};
    const bool alone = block.depth[lane] > 0;  // on a solid's face, the vertex is the pair's only unknown
    sum.frozen_normal += alone ? 0 : along_normal;
    sum.frozen_tangential += alone ? 0 : across;
  }
  return sum;
}

template <class Real>
MUSLIN_FN ContactSum<Real> sum_contacts(const State& state, int vertex) {
  using L = Lanes<Real>;
  if (state.incidence_start[vertex] == state.incidence_start[vertex + L::kWidth]) return {};
  Float4 records[3][L::kWidth];
  for (int k = 0; k < L::kWidth; ++k) {
    const ContactSum<float> sum = sum_contacts_of(state, vertex + k);
    Scalar::store(records[0] + k, sum.term.force);
    Scalar::store(records[1] + k, sum.term.stiffness.diagonal, sum.frozen_normal);
    Scalar::store(records[2] + k, sum.term.stiffness.off, sum.frozen_tangential);
  }
  const Vec4<Real> diagonal = L::load(records[1]);
  const Vec4<Real> off = L::load(records[2]);
  return {{L::load(records[0]).xyz, {diagonal.xyz, off.xyz}}, diagonal.w, off.w};
}

template <class Real>
MUSLIN_FN Vec3<Real> sum_hinges(const Job& job, int vertex) {
  const int* rows = job.model.hinge_row_start + vertex / kBlock;
  Vec3<Real> sum = zero3<Real>();
  for (int row = rows[0]; row < rows[1]; ++row) {
    sum = sum +
          Lanes<Real>::gather(job.state.hinge_forces, job.model.hinge_rows[row].force + vertex % kBlock).xyz;
  }
  return sum;
}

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

template <class Real>
MUSLIN_FN void assemble(const Job& job, int vertex) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const Command& command = job.command;
  const Real h = command.substep;
  const Real rate = 1.0F / command.substep;
  const Vec3<Real> material = L::load(state.vertex_material + vertex).xyz;
  const Real mass = material.x;
  const Real damped = Real(1) + L::gather(state.fabric_rates, job.model.fabric_of + vertex).xyz.x * rate;
  const Real bending = material.z * damped;
  const Vec3<Real> guess = L::load(state.guess + vertex).xyz;

  const ContactSum<Real> contacts = sum_contacts<Real>(state, vertex);
  VertexTerm<Real> term = {
      contacts.term.force + sum_hinges<Real>(job, vertex),
      plus_identity(contacts.term.stiffness, bending) * mass,
  };
  if (command.drag > 0) {
    const Vec3<Real> through_air = guess * rate - spread<Real>(command.wind);
    term = term + drag_term(area_vector<Real>(job, vertex), through_air, Real(command.drag), rate);
  }
  const Vec3<Real> inertial = L::load(state.velocity + vertex).xyz * rate + spread<Real>(command.gravity);
  const Sym3<Real> stiffness =
      plus_identity(term.stiffness, mass * rate * (rate + Real(command.air_damping)));
  VertexBlock& out = state.vertex_terms[vertex / kBlock];
  store3(out.force, vertex % kBlock, term.force + term.stiffness * guess + inertial * mass);
  store3(out.stiffness, vertex % kBlock, stiffness.diagonal);
  store3(out.stiffness + 3, vertex % kBlock, stiffness.off);

  const Real in_plane =
      error_left(material.y * damped * h * h, (bending + contacts.frozen_tangential) * h * h, command.sweeps);
  const Real across = error_left(Real(0), (bending + contacts.frozen_normal) * h * h, 1);
  const Real trusted = trusted_share(max(in_plane, across));
  L::store(state.acceleration + vertex, L::load(state.acceleration + vertex).xyz, trusted);
}

}  // namespace muslin::MUSLIN_TARGET
