// A stitch is a thread that is drawn in at a steady speed until it has no length left.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

inline constexpr float kStitchSpeed = 0.5F;  ///< [m/s]

/// The pull on the end where `span` starts, `time_left` before the stitch is closed.
template <class Real>
MUSLIN_FN Vec3<Real> stitch_force(Vec3<Real> span, Real stiffness, Real time_left) {
  const Real length = max(time_left, Real(0)) * Real(kStitchSpeed);
  return span * (stiffness * max(Real(1) - length / norm(span), Real(0)));
}

}  // namespace muslin::MUSLIN_TARGET
