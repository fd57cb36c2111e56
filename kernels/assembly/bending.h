// The hinges' forces at the present displacements, how vertices gather them, and how hinges then yield.
#pragma once

#include "kernels/data/workspace.h"
#include "kernels/math/runs.h"
#include "kernels/terms/bending.h"
#include "kernels/terms/hinge_history.h"

namespace muslin::MUSLIN_TARGET {

template <class Real>
MUSLIN_FN void evaluate_hinges(const Model& model, const State& state, ElementWorkspace& work, int hinge) {
  const HingeBlock& block = model.hinges[hinge / kBlock];
  const int lane = hinge % kBlock;
  const Vec3<Real> origin = gather<Real>(state.position.data, block.node[0] + lane).xyz;
  const Vec3<Real> origin_change = gather<Real>(state.displacement.data, block.node[0] + lane).xyz;
  Vec3<Real> span[3];
  Vec3<Real> change[3];
  for (int k = 0; k < 3; ++k) {
    change[k] = gather<Real>(state.displacement.data, block.node[k + 1] + lane).xyz - origin_change;
    span[k] = (gather<Real>(state.position.data, block.node[k + 1] + lane).xyz - origin) + change[k];
  }
  const Dihedral<Real> angle = dihedral(span, load<Real>(block.min_normal_squared + lane));
  Hinge<Real> term = {load<Real>(block.rest_angle + lane), load<Real>(model.hinge_stiffness + hinge),
                      load<Real>(model.hinge_damping + hinge) * Real(1.0F / model.command.substep),
                      load<Real>(state.crease + hinge)};
  Real load_at_ends = 0;
  if (model.hinge_yields != nullptr) {
    const HingeYield<Real> yield = load<Real>(model.hinge_yields + hinge);
    term.slip = load<Real>(state.hinge_slip + hinge);
    term.sticking = yield.sticking;
    store(work.bends + hinge, term.bend_of(angle));
    // A fold has two edges at a vertex.
    const Real used = (term.bend_of(angle) - term.slip) * yield.inverse_reach;
    load_at_ends = used * used * Real(0.5F);
  }
  const Real moment = term.moment(angle, change);

  HingeLoad<float>* out = work.hinge_forces + hinge;
  store(out, (angle.gradient[0] + angle.gradient[1] + angle.gradient[2]) * moment, load_at_ends);
  for (int k = 0; k < 3; ++k) {
    out += model.hinge_count;
    store(out, angle.gradient[k] * -moment, k == 0 ? load_at_ends : Real(0));
  }
}

/// `pressing` is the sum of the sizes of the vertex's normal contact forces, from both sides.
template <class Real>
MUSLIN_FN Vec3<Real> sum_hinges(const Model& model, ElementWorkspace& work, int vertex, Real pressing) {
  const RowTable<IndexRow> hinges = model.vertex_hinges;
  const auto sum = add_in_runs<16>(Vec4<Real>{}, hinges.begin(vertex), hinges.end(vertex), [&](int row) {
    const HingeLoad<Real> one =
        gather<Real>(work.hinge_forces.data, hinges.rows[row].index + vertex % kBlock);
    return Vec4<Real>{one.xyz, one.load};
  });
  if (model.hinge_yields != nullptr) {
    store(work.hinge_loads + vertex, {sum.w, Real(0), Real(0)},
          pressing / (Real(2) * load<Real>(model.expanses + vertex).area + Real(kTiny)));
  }
  return sum.xyz;
}

/// Ends a substep, by the bends and loads that its forces were last found with.
template <class Real>
MUSLIN_FN void yield_hinges(const Model& model, State& state, const ElementWorkspace& work, int hinge) {
  const auto at_node = [&](int k) {
    return gather<Real>(work.hinge_loads.data, model.hinges[hinge / kBlock].node[k] + hinge % kBlock);
  };
  const HingeYield<Real> yield = load<Real>(model.hinge_yields + hinge);
  const Vec4<Real> ends[2] = {at_node(0), at_node(1)};
  const Real before = load<Real>(state.crease + hinge);
  const Real bend = load<Real>(work.bends + hinge);
  Real crease = before;
  if (any(abs(bend + before) > Real(kCreasingAngle))) {
    // A coarse fold is one layer thick at its edge, so it may be its tips that are pressed.
    const Real pressure = max(max(ends[0].w, ends[1].w), max(at_node(2).w, at_node(3).w));
    crease = pressed_crease(before, bend + before, pressure, yield.crease_fraction, model.command.substep);
    store(state.crease + hinge, crease);
  }
  const Real slip = load<Real>(state.hinge_slip + hinge);
  const Real stuck =
      still_stuck(bend - slip, max(ends[0].xyz.x, ends[1].xyz.x), yield.reach, yield.sticking, crease);
  store(state.hinge_slip + hinge, select(stuck == bend - slip, slip, bend - stuck) + (before - crease));
}

}  // namespace muslin::MUSLIN_TARGET
