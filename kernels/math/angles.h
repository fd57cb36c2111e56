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
  // Estrin's scheme, in which the terms do not wait for each other.
  const Real s2 = s * s;
  const auto pair = [&](float n) { return Real(1 / n) - s * Real(1 / (n + 2)); };
  const Real series = (pair(3) + s2 * pair(7)) + s2 * s2 * (pair(11) + s2 * Real(1.0F / 15));
  Real angle = t - t * s * series + select(shifted, Real(kPi / 4), Real(0));
  angle = select(abs(y) > abs(x), Real(kPi / 2) - angle, angle);
  angle = select(x < Real(0), Real(kPi) - angle, angle);
  return select(y < Real(0), -angle, angle);
}

/// sin(2 pi turns), within 4e-6.
template <class Real>
MUSLIN_FN Real sine_of_turns(Real turns) {
  const Real whole = 12582912.0F;  // adding 1.5 * 2^23 rounds the fraction off
  const Real part = turns - ((turns + whole) - whole);
  const Real angle = max(min(part, Real(0.5F) - part), Real(-0.5F) - part) * Real(2 * kPi);
  const Real s = angle * angle;
  const Real series = Real(1.0F / 120) - s * (Real(1.0F / 5040) - s * Real(1.0F / 362880));
  return angle - angle * s * (Real(1.0F / 6) - s * series);
}

MUSLIN_FN Rotation inverse(const Rotation& q) { return {-q.xyz, q.w}; }

/// Rotates by `second`, then by `first`.
MUSLIN_FN Rotation operator*(const Rotation& first, const Rotation& second) {
  return {second.xyz * first.w + first.xyz * second.w + cross(first.xyz, second.xyz),
          first.w * second.w - dot(first.xyz, second.xyz)};
}

MUSLIN_FN Rotation normalised(const Rotation& q) {
  const float scale = 1 / sqrt(norm_squared(q.xyz) + q.w * q.w);
  return {q.xyz * scale, q.w * scale};
}

template <class Real = float>
MUSLIN_FN Vec3<Real> rotate(const Rotation& q, Vec3<Real> point) {
  const Vec3<Real> twice = cross(spread<Real>(q.xyz), point) * Real(2);
  return point + twice * Real(q.w) + cross(spread<Real>(q.xyz), twice);
}

/// About a unit axis by twice `half_angle`, which is at most pi/2.
MUSLIN_FN Rotation rotation_about(Vec3<float> axis, float half_angle) {
  const float s = half_angle * half_angle;
  const float sine = 1 - s / 6 * (1 - s / 20 * (1 - s / 42 * (1 - s / 72 * (1 - s / 110))));
  const float cosine = 1 - s / 2 * (1 - s / 12 * (1 - s / 30 * (1 - s / 56 * (1 - s / 90 * (1 - s / 132)))));
  return {axis * (sine * half_angle), cosine};
}

/// About the vector by its length, or by half a turn if that is less.
MUSLIN_FN Rotation rotation_by(Vec3<float> vector) {
  return rotation_about(vector * (1 / norm(vector)), min(norm(vector), kPi) / 2);
}

/// The shorter way round.
MUSLIN_FN Vec3<float> rotation_vector(const Rotation& q) {
  const float sine = norm(q.xyz);
  return q.xyz * (atan2(sine, abs(q.w)) / sine * (q.w < 0 ? -2.0F : 2.0F));
}

}  // namespace muslin::MUSLIN_TARGET
