// The hinges' forces at the first guess. Once a substep is enough: bending is soft beside a short step's
// inertia, and so it needs no colours of its own.
#pragma once

#include "kernels/physics/hinge.h"

namespace muslin::MUSLIN_TARGET {

template <class Real>
MUSLIN_FN void bend(const Job& job, int hinge) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const HingeBlock& block = job.model.hinges[hinge / kBlock];
  const int lane = hinge % kBlock;

  const Vec3<Real> origin = L::gather(state.position, block.node[0] + lane).xyz;
  const Vec3<Real> origin_move = L::gather(state.move, block.node[0] + lane).xyz;
  Vec3<Real> span[3];
  Vec3<Real> change[3];
  for (int k = 0; k < 3; ++k) {
    change[k] = L::gather(state.move, block.node[k + 1] + lane).xyz - origin_move;
    span[k] = (L::gather(state.position, block.node[k + 1] + lane).xyz - origin) + change[k];
  }
  const Dihedral<Real> angle = dihedral(span, L::load(block.least_normal_squared + lane));
  const Real moment =
      hinge_moment(angle, change, L::load(block.rest_angle + lane), L::load(state.hinge_stiffness + hinge),
                   L::load(state.hinge_damping + hinge) * Real(1.0F / job.command.substep));

  Float4* out = state.hinge_forces + hinge;
  L::store(out, (angle.gradient[0] + angle.gradient[1] + angle.gradient[2]) * moment);
  for (const Vec3<Real>& gradient : angle.gradient) {
    out += job.model.hinge_count;
    L::store(out, gradient * -moment);
  }
}

}  // namespace muslin::MUSLIN_TARGET
