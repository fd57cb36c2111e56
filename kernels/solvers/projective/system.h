// The global system of projective dynamics, at the present displacements.
#pragma once

#include "kernels/assembly/forces.h"
#include "kernels/solvers/projective/preconditioner.h"
#include "kernels/solvers/projective/triangles.h"

namespace muslin::MUSLIN_TARGET {

/// Pairs enter the matrix whole [N/m]. See CoupledPair.
struct FullCoupling {
  static constexpr bool kIterates = true;

  template <class Real>
  MUSLIN_FN static Real scale(const CoupledPair<Real>& /*pair*/) {
    return Real(1);
  }

  /// A triangle or an edge that tilts on a round body has to lift its load. The first extra bounds the
  /// stiffness [N/m] that one of its vertices feels from that.
  template <class Real>
  MUSLIN_FN static Extras<Real> extras(const CoupledPair<Real>& pair, Real /*along*/, Real /*across*/) {
    const Vec3<Real>* at = pair.x.xyz.at;
    const Vec3<Real> edge = select(pair.x.numbers.xyz.x > Real(0), at[1] - at[0], at[3] - at[2]);
    return {Real(2) * max(pair.normal_force, Real(0)) * pair.radius / (norm_squared(edge) + Real(kTiny)),
            Real(0)};
  }

  /// Also lists each vertex's active pairs for the products to come. The first extra is their rolling
  /// stiffness.
  template <class Real>
  MUSLIN_FN static ContactSum<Real> sum(const PairWorkspace& work, LinearSystem& system, int first) {
    int* counts = system.krylov[first / kBlock].active_pairs;
    store(counts + first % kBlock, Real(0));
    return sum_contacts<Real>(work, first, [&](int vertex) {
      RecordSum force;
      RecordSum diagonal;
      RecordSum off;
      float rolling = 0;
      float normal_force = 0;
      int count = 0;
      ActivePair* listed = system.active_pairs + work.incidences_of[vertex].begin;
      for_each_pair_term(work, vertex, [&](const PairTerm& term, float weight, uint32_t pair) {
        force.add(term.force, weight);
        diagonal.add(term.diagonal, weight * weight);
        off.add(term.off, weight * weight);
        rolling += abs(weight) < 1 ? term.diagonal.extra : 0;
        normal_force += term.force.normal * abs(weight);
        listed[count++] = {pair, weight};
      });
      counts[vertex % kBlock] = count;
      return ContactRecords{{force.total().xyz, normal_force}, {diagonal.total().xyz, rolling}, off.total()};
    });
  }
};

/// Sets KrylovBlock::diagonal and KrylovBlock::factors, and returns the latter.
template <class Real>
MUSLIN_FN Factors<Real> factorise_diagonal(LinearSystem& system, int vertex, const Sym3<Real>& elastic,
                                           const Sym3<Real>& ambient, const Sym3<Real>& contact) {
  KrylovBlock& own = system.krylov[vertex / kBlock];
  const int lane = vertex % kBlock;
  const Factors<Real> factors = factorise(elastic + ambient + contact);
  store6(own.diagonal, lane, elastic + ambient);
  store3(own.factors, lane, factors.inverse_pivots);
  store3(own.factors + 3, lane, factors.lower);
  return factors;
}

/// All of a vertex's part in the system but its elastic rows, which may still be those of the iteration
/// before.
template <class Real>
MUSLIN_FN Unbalanced<Real> build_residual(Task& task, LinearSystem& system, int vertex,
                                          const Iterate& iterate) {
  const Model& model = task.model;
  const State& state = task.state;
  SystemBlock& out = system.blocks[vertex / kBlock];
  const int lane = vertex % kBlock;
  if (iterate.is_predictor) store3(out.area, lane, area_vector<Real>(model, state, vertex));
  const Centre<Real> centre(state, vertex);
  const Sym3<Real> elastic = load6<Real>(out.elastic, lane);
  const Real mobility = load<Real>(state.mobility + vertex);
  VertexTerm<Real> ambient =
      ambient_term(model, state, task.elements, vertex, load<Real>(model.lumped + vertex).mass,
                   load3<Real>(out.area, lane), centre.displacement);
  const Vec3<Real> of_membrane = sum_corner_forces<Real>(model, system, vertex);
  const ContactSum<Real> contacts = FullCoupling::sum<Real>(task.pair_work, system, vertex);
  // Rolling enters the diagonal alone, in the directions in which the contacts are stiff.
  const Sym3<Real> pressed = contacts.term.hessian;
  const Real hardest = max(pressed.diagonal.x, max(pressed.diagonal.y, pressed.diagonal.z));
  ambient.hessian = ambient.hessian + pressed * (contacts.extras.first / (hardest + Real(kTiny)));
  const Vec3<Real> all_but_stitches =
      of_membrane + sum_forces(model, task.elements, vertex, ambient, contacts);
  // The stitches' Hessian is part of the constant matrix.
  const Vec3<Real> force =
      with_stitches(model, state, vertex, iterate.substep, centre, {all_but_stitches, {}}).force;

  store6(out.ambient, lane, ambient.hessian);
  store6(out.contact, lane, pressed);
  const Factors<Real> factors = factorise_diagonal(system, vertex, elastic, ambient.hessian, pressed);
  store3(out.force, lane, force);
  store3(system.krylov[vertex / kBlock].residual, lane, force * mobility);
  gather_held_terms<Real>(model, state, system, vertex);
  return {force * mobility, factors};
}

}  // namespace muslin::MUSLIN_TARGET
