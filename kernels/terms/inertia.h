// The incremental potential of implicit Euler for one vertex, with its weight and the decay of its velocity.
// For the displacement u, the velocity v that the substep h starts with, and the decay rate c,
//
//   energy = mass (|u / h - v|^2 / 2 - gravity . u + c |u|^2 / (2 h)).
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

template <class Real>
struct Inertia {
  Real mass;
  Vec3<Real> velocity, gravity;
  Real rate;   ///< 1 / h
  Real decay;  ///< c

  [[nodiscard]] MUSLIN_FN Real energy(Vec3<Real> u) const {
    return mass * ((norm_squared(u * rate - velocity) + decay * rate * norm_squared(u)) * Real(0.5F) -
                   dot(gravity, u));
  }
  /// Minus the gradient, and the exact Hessian.
  [[nodiscard]] MUSLIN_FN VertexTerm<Real> term(Vec3<Real> u) const {
    const Vec3<Real> next = u * rate;
    const Vec3<Real> acceleration = (velocity - next) * rate + gravity - next * decay;
    return {acceleration * mass, plus_identity(Sym3<Real>{}, mass * rate * (rate + decay))};
  }
};

}  // namespace muslin::MUSLIN_TARGET
