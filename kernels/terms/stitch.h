// A stitch is a thread that is drawn in until it has no length left, and that never pushes:
//
//   energy = stiffness max(|span| - length, 0)^2 / 2.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

template <class Real>
struct Stitch {
  Real stiffness;  ///< [N/m]. Times the identity, it bounds the Hessian from above, and solvers use that.
  Real length;     ///< [m]

  [[nodiscard]] MUSLIN_FN Real energy(Vec3<Real> span) const {
    return norm_squared(span * taut(span)) * stiffness * Real(0.5F);
  }
  /// On the end where `span` starts.
  [[nodiscard]] MUSLIN_FN Vec3<Real> force(Vec3<Real> span) const { return span * (stiffness * taut(span)); }
  /// Exact, and positive semi-definite.
  [[nodiscard]] MUSLIN_FN Sym3<Real> hessian(Vec3<Real> span) const {
    const Real along = select(taut(span) > Real(0), Real(1) - taut(span), Real(0));
    return plus_identity(outer(span * (Real(1) / norm(span)), along), taut(span)) * stiffness;
  }

 private:
  /// The fraction of the span that is stretch.
  [[nodiscard]] MUSLIN_FN Real taut(Vec3<Real> span) const {
    return max(Real(1) - length / norm(span), Real(0));
  }
};

}  // namespace muslin::MUSLIN_TARGET
