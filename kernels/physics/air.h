// Air drag along a surface's normal, quadratic in speed.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

/// The term of a patch with this normal times area [m^2], moving through the air at `velocity`. `drag` is
/// half the air's density times the drag coefficient; `rate` is one over the substep.
template <class Real>
MUSLIN_FN VertexTerm<Real> drag_term(Vec3<Real> area, Vec3<Real> velocity, Real drag, Real rate) {
  const Real size = norm(area);
  const Vec3<Real> normal = area * (Real(1) / size);
  const Real speed = dot(normal, velocity);
  const Real resistance = drag * size * abs(speed);
  return {normal * -(resistance * speed), outer(normal, Real(2) * resistance * rate)};
}

}  // namespace muslin::MUSLIN_TARGET
