// The air's force on a surface, quadratic in speed.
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

/// Half the air's density times each coefficient [kg/m^3].
template <class Real>
struct AirCoefficients {
  Real drag, lift, skin_drag;
};

/// The force of air that passes a flat plate at `flow`, and how that falls with the plate's velocity [N s/m].
/// The plate's normal times its area is `face` times `share`, with either sign.
template <class Real>
MUSLIN_FN VertexTerm<Real> plate_term(Vec3<Real> face, Real share, Vec3<Real> flow,
                                      const AirCoefficients<Real>& air) {
  const Real size = norm(face);
  const Vec3<Real> normal = face * (Real(1) / size);
  const Real area = size * share;
  const Real speed = norm(flow);
  const Real across = dot(normal, flow);
  const Vec3<Real> along = flow - normal * across;
  const Real drag = air.drag * area * abs(across);
  const Real skin_drag = air.skin_drag * area * norm(along);
  const Vec3<Real> lift = (normal * speed - flow * (across / speed)) * (air.lift * area * across);
  return {normal * (drag * across) + along * skin_drag + lift,
          plus_identity(outer(normal, Real(2) * drag + air.lift * area * speed), Real(2) * skin_drag)};
}

}  // namespace muslin::MUSLIN_TARGET
