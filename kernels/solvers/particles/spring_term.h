// A linear spring with a damper beside it.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

/// As in SpringRow.
template <class Real>
struct Spring {
  Real length, stiffness, damping, max_tension;
};

/// The pull on the end where `span` starts. `parting` is the other end's velocity relative to it, of which
/// only the part along the spring is damped, so that cloth turns freely.
template <class Real>
MUSLIN_FN Vec3<Real> spring_force(const Spring<Real>& spring, Vec3<Real> span, Vec3<Real> parting) {
  const Real length = norm(span);
  const Vec3<Real> axis = span * (Real(1) / length);
  const Real tension = spring.stiffness * (length - spring.length) + spring.damping * dot(axis, parting);
  return axis * min(max(tension, -spring.max_tension), spring.max_tension);
}

/// The energy of which that force is minus the gradient, without damping and below the cap.
template <class Real>
MUSLIN_FN Real spring_energy(const Spring<Real>& spring, Vec3<Real> span) {
  const Real stretch = norm(span) - spring.length;
  return spring.stiffness * stretch * stretch * Real(0.5F);
}

/// Exact, likewise.
template <class Real>
MUSLIN_FN Sym3<Real> spring_hessian(const Spring<Real>& spring, Vec3<Real> span) {
  const Real slack = spring.length / norm(span);
  return plus_identity(outer(span * (Real(1) / norm(span)), slack), Real(1) - slack) * spring.stiffness;
}

/// Under an energy cap, a spring pulls with at most twice the tension at the cap, and never so hard that it
/// would move its ends by more than the capped stretch in one substep [N]. The cap bounds only lengths;
/// without this, a stiff spring would still fling its ends sideways. `ease` is the substep squared over their
/// reduced mass.
template <class Real>
MUSLIN_FN Real max_tension(Real stiffness, Real energy_cap, Real ease) {
  return sqrt(Real(2) * stiffness * energy_cap) / max(stiffness * ease, Real(0.5F));
}

}  // namespace muslin::MUSLIN_TARGET
