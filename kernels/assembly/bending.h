// The hinges' forces at the present displacements, and how vertices gather them.
#pragma once

#include "kernels/data/workspace.h"
#include "kernels/terms/bending.h"

namespace muslin::MUSLIN_TARGET {

template <class Real>
MUSLIN_FN void evaluate_hinges(const Model& model, const State& state, Array<Float3>& forces, int hinge) {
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
  const Hinge<Real> term = {load<Real>(block.rest_angle + lane), load<Real>(model.hinge_stiffness + hinge),
                            load<Real>(model.hinge_damping + hinge) * Real(1.0F / model.command.substep)};
  const Real moment = term.moment(angle, change);

  Float3* out = forces + hinge;
  store(out, (angle.gradient[0] + angle.gradient[1] + angle.gradient[2]) * moment);
  for (const Vec3<Real>& gradient : angle.gradient) {
    out += model.hinge_count;
    store(out, gradient * -moment);
  }
}

template <class Real>
MUSLIN_FN Vec3<Real> sum_hinges(const Model& model, const Array<Float3>& forces, int vertex) {
  Vec3<Real> sum = zero3<Real>();
  const int end = model.vertex_hinges.end(vertex);
  for (int row = model.vertex_hinges.begin(vertex); row < end; ++row)
    sum = sum + gather<Real>(forces.data, model.vertex_hinges.rows[row].index + vertex % kBlock).xyz;
  return sum;
}

}  // namespace muslin::MUSLIN_TARGET
