// Trigonometry from plain arithmetic, since the host's and the device's libraries round differently.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

inline constexpr float kPi = 3.14159265358979F;

/// Within 4e-7 of the true angle, and within a few ulps for small ones.
template <class Real>
MUSLIN_FN Real atan2(Real y, Real x) {
  const Real low = min(abs(x), abs(y));
  const Real high = max(max(abs(x), abs(y)), Real(kTiny));
  // Measured from the nearer of 0 and pi/4, the tangent is under 0.42, where Taylor's series is short.
  const auto shifted = low > high * Real(0.41421356F);
  const Real t = select(shifted, low - high, low) / select(shifted, low + high, high);
  const Real s = t * t;
  Real series = Real(1.0F / 13) - s * Real(1.0F / 15);
  series = Real(1.0F / 9) - s * (Real(1.0F / 11) - s * series);
  series = Real(1.0F / 5) - s * (Real(1.0F / 7) - s * series);
  Real angle = t - t * s * (Real(1.0F / 3) - s * series) + select(shifted, Real(kPi / 4), Real(0));
  angle = select(abs(y) > abs(x), Real(kPi / 2) - angle, angle);
  angle = select(x < Real(0), Real(kPi) - angle, angle);
  return select(y < Real(0), -angle, angle);
}

/// Turns `point` by the unit quaternion with these vector and scalar parts.
MUSLIN_FN Vec3<float> rotate(Vec3<float> vector, float scalar, Vec3<float> point) {
  const Vec3<float> twice = cross(vector, point) * 2.0F;
  return point + twice * scalar + cross(vector, twice);
}

/// Turns `point` about a unit axis by twice `half_angle`, which is at most pi/2.
MUSLIN_FN Vec3<float> rotate_about(Vec3<float> axis, float half_angle, Vec3<float> point) {
  const float s = half_angle * half_angle;
  const float sine = 1 - s / 6 * (1 - s / 20 * (1 - s / 42 * (1 - s / 72 * (1 - s / 110))));
  const float cosine = 1 - s / 2 * (1 - s / 12 * (1 - s / 30 * (1 - s / 56 * (1 - s / 90 * (1 - s / 132)))));
  return rotate(axis * (sine * half_angle), cosine, point);
}

}  // namespace muslin::MUSLIN_TARGET
