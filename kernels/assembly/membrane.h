// Reads the membrane and the stitches: triangle by triangle, or around a vertex's one-ring.
#pragma once

#include "kernels/data/job.h"
#include "kernels/math/runs.h"
#include "kernels/terms/membrane.h"
#include "kernels/terms/stitch.h"

namespace muslin::MUSLIN_TARGET {

/// A vertex where it starts the substep, and its present displacement.
template <class Real>
struct Centre {
  Vec3<Real> position, displacement;

  MUSLIN_FN Centre(const State& state, int vertex)
      : position(load<Real>(state.position + vertex).xyz),
        displacement(load<Real>(state.displacement + vertex).xyz) {}
  MUSLIN_FN Centre(const State& state, const int* vertices)
      : position(gather<Real>(state.position.data, vertices).xyz),
        displacement(gather<Real>(state.displacement.data, vertices).xyz) {}

  /// Formed from differences of like things, so that a small displacement keeps its digits.
  [[nodiscard]] MUSLIN_FN Edge<Real> edge_to(const State& state, const int* neighbours) const {
    const Vec3<Real> change = gather<Real>(state.displacement.data, neighbours).xyz - displacement;
    return {(gather<Real>(state.position.data, neighbours).xyz - position) + change, change};
  }
};

template <class Real, class NumberAt>
MUSLIN_FN Membrane<Real> fabric_from(const Command& command, const NumberAt& number_at) {
  struct {
    Real numbers[FabricLaw::kCount];
  } law;
#ifndef __CUDACC__
#pragma GCC unroll 64
#endif
  for (int k = 0; k < FabricLaw::kCount; ++k) law.numbers[k] = number_at(k);
  auto fabric = __builtin_bit_cast(Membrane<Real>, law);
  fabric.damping = fabric.damping * Real(1.0F / command.substep);
  return fabric;
}

/// Calls visit(fabric). Where all lanes have the same one, its numbers are then read as they are needed.
template <class Real, class Visit>
MUSLIN_FN void with_fabric(const Model& model, const int* fabrics, const Visit& visit) {
  if constexpr (kWidth < Real >> 1) {
    if (any(!(load<Real>(fabrics) == Real(static_cast<float>(fabrics[0]))))) {
      return visit(fabric_from<Real>(model.command, [&](int k) {
        float lanes[kWidth<Real>];
        for (int lane = 0; lane < kWidth<Real>; ++lane) lanes[lane] = model.fabrics[fabrics[lane]].numbers[k];
        return load<Real>(lanes);
      }));
    }
  }
  visit(fabric_from<Real>(model.command, [&](int k) { return Real(model.fabrics[fabrics[0]].numbers[k]); }));
}

template <class Real>
MUSLIN_FN Membrane<Real> fabric_at(const Model& model, const int* fabrics) {
  Membrane<Real> found;
  with_fabric<Real>(model, fabrics, [&](const Membrane<Real>& fabric) { found = fabric; });
  return found;
}

template <class Real>
MUSLIN_FN Corner<Real> corner_of(const RingRow& ring, int lane) {
  return {load<Real>(ring.area + lane), load<Real>(ring.u_previous + lane), load<Real>(ring.u_current + lane),
          load<Real>(ring.v_previous + lane), load<Real>(ring.v_current + lane)};
}

template <class Real>
MUSLIN_FN Corner<Real> corner_of(const TriangleBlock& block, int lane) {
  return {load<Real>(block.area + lane), load<Real>(block.u_first + lane), load<Real>(block.u_second + lane),
          load<Real>(block.v_first + lane), load<Real>(block.v_second + lane)};
}

/// Calls visit(row, first edge, second edge, corner, fabric) for each ring row of a vertex but its first.
/// `kGeneral` is Materials::is_general.
template <bool kGeneral, class Real, class Visit>
MUSLIN_FN void walk_ring(const Model& model, const State& state, int vertex, const Centre<Real>& centre,
                         const Visit& visit) {
  const int lane = vertex % kBlock;
  Membrane<Real> fabric = fabric_at<Real>(model, model.fabric_of + vertex);
  int row = model.rings.begin(vertex);
  const int end = model.rings.end(vertex);
  Edge<Real> previous = centre.edge_to(state, model.rings.rows[row].neighbour + lane);
  while (++row < end) {
    const RingRow& ring = model.rings.rows[row];
    const Edge<Real> current = centre.edge_to(state, ring.neighbour + lane);
    const Corner<Real> rest = corner_of<Real>(ring, lane);
    if constexpr (kGeneral) fabric = fabric_at<Real>(model, model.ring_fabrics[row].index + lane);
    if (model.is_curved)
      fabric.slip = gather<Real>(state.membrane_slip.data, model.ring_triangles[row].index + lane).xyz;
    visit(row, previous, current, rest, fabric);
    previous = current;
  }
}

/// Calls visit(row, first edge, second edge) likewise, with the edges where the substep starts.
template <class Real, class Visit>
MUSLIN_FN void walk_ring_at_start(const Model& model, const State& state, int vertex, const Visit& visit) {
  const Vec3<Real> centre = load<Real>(state.position + vertex).xyz;
  const auto edge_at = [&](int row) {
    return gather<Real>(state.position.data, model.rings.rows[row].neighbour + vertex % kBlock).xyz - centre;
  };
  const int begin = model.rings.begin(vertex);
  Vec3<Real> previous = edge_at(begin);
  fetch_in_runs<4>(begin + 1, model.rings.end(vertex), edge_at, [&](int row, Vec3<Real> current) {
    visit(row, previous, current);
    previous = current;
  });
}

template <bool kGeneral, class Real>
MUSLIN_FN Vec3<Real> membrane_force(const Model& model, const State& state, int vertex,
                                    const Centre<Real>& centre) {
  Vec3<Real> sum = zero3<Real>();
  walk_ring<kGeneral>(model, state, vertex, centre,
                      [&](int, const Edge<Real>& first, const Edge<Real>& second, const Corner<Real>& rest,
                          const Membrane<Real>& fabric) {
                        sum = sum + corner_force(stress_of<kGeneral>(first, second, rest, fabric), rest);
                      });
  return sum;
}

/// The time at which this substep ends, on Control::time's clock.
MUSLIN_FN float end_of_substep(const Command& command, const State& state, int substep) {
  return state.control->time + command.substep * static_cast<float>(substep + 1);
}

/// The length that is left of a stitch which is closed at this time.
template <class Real>
MUSLIN_FN Real stitch_length(Real closed_at, float now) {
  return max(closed_at - Real(now), Real(0)) * Real(kStitchSpeed);
}

/// Adds a vertex's stitches to a term.
template <class Real>
MUSLIN_FN VertexTerm<Real> with_stitches(const Model& model, const State& state, int vertex, int substep,
                                         const Centre<Real>& centre, const VertexTerm<Real>& term) {
  if (model.stitches.start == nullptr) return term;
  const int lane = vertex % kBlock;
  const float now = end_of_substep(model.command, state, substep);
  Vec3<Real> force = zero3<Real>();
  Real stiffness = 0;
  for (int row = model.stitches.begin(vertex); row < model.stitches.end(vertex); ++row) {
    const StitchRow& stitches = model.stitches.rows[row];
    const Stitch<Real> stitch = {load<Real>(stitches.stiffness + lane),
                                 stitch_length(load<Real>(stitches.closed_at + lane), now)};
    force = force + stitch.force(centre.edge_to(state, stitches.partner + lane).now);
    stiffness = stiffness + stitch.stiffness;
  }
  return {term.force + force, plus_identity(term.hessian, stiffness)};
}

}  // namespace muslin::MUSLIN_TARGET
