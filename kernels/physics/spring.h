// A linear spring with a damper beside it.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

/// As in SpringRow.
template <class Real>
struct Spring {
  Real length, stiffness, damping, most_tension;
};

/// The pull on the end where `span` starts. `parting` is the other end's velocity relative to it, of which
/// only the part along the spring is damped, so that cloth turns freely.
template <class Real>
MUSLIN_FN Vec3<Real> spring_force(const Spring<Real>& spring, Vec3<Real> span, Vec3<Real> parting) {
  const Real length = norm(span);
  const Vec3<Real> axis = span * (Real(1) / length);
  const Real tension = spring.stiffness * (length - spring.length) + spring.damping * dot(axis, parting);
  return axis * min(max(tension, -spring.most_tension), spring.most_tension);
}

/// Twice the tension at which a spring has the capped energy [N]. The cap bounds only where a substep ends;
/// without this bound, dampers and the stages within the substep could still blow up.
template <class Real>
MUSLIN_FN Real most_tension(Real stiffness, Real energy_cap) {
  return Real(2) * sqrt(Real(2) * stiffness * energy_cap);
}

}  // namespace muslin::MUSLIN_TARGET
