// How much of the first guess's error a substep leaves in smooth motion, where sweeps converge slowest.
// The host picks substeps and sweeps by it, and the kernels how far to trust the next guess.
//
// If a share r is left, repeating the last acceleration delays forces by r / (1 - r) substeps, while
// implicit Euler advances them by one. So the guess is stable for r < 1/2.
#pragma once

#include "kernels/math/lanes.h"

namespace muslin::MUSLIN_TARGET {

/// The most error that a guess may carry from one substep to the next.
inline constexpr float kMostErrorCarried = 0.45F;

/// Sweeps over-relax: a vertex feels only this share of its membrane's stiffness, since its neighbours are
/// about to give way too. Motion out of the plane, contacts and soft vertices are not affected. Stiff
/// modes then overshoot by (1 - share) / share in each sweep, and the guess stays stable while all sweeps
/// together leave less than 1/7 of that.
MUSLIN_FN float felt_share(int sweeps) {
  return max(0.5F + 1 / (1.4F + 1.3F * static_cast<float>(sweeps)), 0.6F);
}

/// Both stiffnesses are a vertex's own, in units of its mass per substep squared. `swept` is the membrane's.
/// `frozen` is that of the terms that are evaluated once, and hold the vertex back as extra mass would.
template <class Real>
MUSLIN_FN Real error_left(Real swept, Real frozen, int sweeps) {
  // Half of a vertex's neighbours have moved by the time that it does.
  const Real half = swept * Real(felt_share(sweeps) - 0.5F);
  Real factor = half / (Real(1) + frozen + half);
  Real left = Real(1);
  for (int n = sweeps; n > 0; n >>= 1) {
    if ((n & 1) != 0) left = left * factor;
    factor = factor * factor;
  }
  return (frozen + left) / (Real(1) + frozen);
}

/// How much of its acceleration a vertex may repeat. This falls faster than the bound above asks, since a
/// contact's stop adds a delay of its own.
template <class Real>
MUSLIN_FN Real trusted_share(Real error) {
  const Real ratio = Real(kMostErrorCarried) / max(error, Real(kMostErrorCarried));
  return ratio * ratio;
}

}  // namespace muslin::MUSLIN_TARGET
