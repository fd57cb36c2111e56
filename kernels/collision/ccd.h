// Continuous collision detection (CCD) for one pair whose nodes move along straight lines.
#pragma once

#include "kernels/collision/closest.h"
#include "kernels/data/tunables.h"

namespace muslin::MUSLIN_TARGET {

/// The gap that a pair must keep throughout a substep that it starts with `gap`.
template <class Real>
MUSLIN_FN Real gap_to_keep(Real gap, Real contact_distance) {
  return min(gap * Real(0.9F), contact_distance * Real(0.5F * kMinGap));
}

/// A pair that starts this close gets a push even if it keeps its gap, so that gaps cannot dwindle away.
template <class Real>
MUSLIN_FN auto has_dwindled(Real gap, Real contact_distance) {
  return gap < contact_distance * Real(0.55F * kMinGap);
}

/// A pair that starts a substep overlapping, or too close to tell, is left to the contact force.
template <class Real>
MUSLIN_FN auto starts_clear(Real gap, Real contact_distance) {
  return gap > contact_distance * Real(1e-3F);
}

/// The distance that the sides keep along the normal, before what slab_width makes of their displacements.
/// A vertex may lie far outside a plane's three nodes, so the plane's rotation is taken off in advance.
template <class Real>
MUSLIN_FN Real clear_distance(const Quad<Real>& x, const Quad<Real>& displacements,
                              const Closest<Real>& nearest, Real kind) {
  const Real slab = slab_width(x, nearest.normal, kind);
  const auto plane = is_kind(kind, kPointPlane);
  if (!any(plane)) return slab;
  const Real tilt =
      norm(displacements.at[2] - displacements.at[1]) + norm(displacements.at[3] - displacements.at[1]);
  const Real lever = norm(x.at[0] - x.at[1]) + norm(displacements.at[0] - displacements.at[1]);
  return select(plane, slab - tilt * lever, slab);
}

/// The most that a node of one side moves relative to a node of the other.
MUSLIN_FN float max_relative_displacement(const Quad<float>& displacements, float kind) {
  const int split = is_kind(kind, kEdgeEdge) ? 2 : 1;
  float most = 0;
  for (int i = 0; i < 2; ++i) {
    for (int j = 1; j < 4; ++j) {
      if (i < split && j >= split) most = max(most, norm_squared(displacements.at[i] - displacements.at[j]));
    }
  }
  return sqrt(most);
}

struct CcdResult {
  bool too_close;
  Closest<float> at;  ///< Where the pair then is.
};

/// Whether the distance could fall below `min_distance`, by conservative advancement: each round goes on for
/// as long as the plane between the present closest points keeps the sides apart. That bound uses relative
/// motion along the normal alone, so common motion and sliding cost nothing. May err towards "too close".
MUSLIN_COLD CcdResult ccd(const Quad<float>& start, const Quad<float>& displacements, float kind, float depth,
                          float min_distance, float tolerance) {
  if (is_kind(kind, kPointPlane)) {
    // The height over a plane is all but linear in time; its slight curve comes from the plane's rotation.
    Closest<float> then{};
    for (int quarter = 4; quarter > 0; --quarter) {
      then = closest(moved(start, displacements, static_cast<float>(quarter) / 4), kind, depth);
      if (then.distance < min_distance) return {true, then};
    }
    return {false, then};
  }
  constexpr int kMaxRounds = 32;
  const float speed = max_relative_displacement(displacements, kind);
  float time = 0;
  for (int round = 0;; ++round) {
    const Quad<float> now = moved(start, displacements, time);
    const Closest<float> nearest = closest(now, kind, depth);
    const float room = nearest.distance - min_distance;
    const float slab = slab_width(now, nearest.normal, kind) - min_distance;
    const float closing = max(-slab_width(displacements, nearest.normal, kind), 0.0F);
    if (slab >= closing * (1 - time) || room >= speed * (1 - time)) return {false, nearest};
    if (!(room > tolerance) || round == kMaxRounds) return {true, nearest};
    // Where rounding has spoilt the plane, the distance still cannot shrink faster than the nodes move.
    time += max(slab > 0 ? slab / closing : 0, room / speed);
  }
}

}  // namespace muslin::MUSLIN_TARGET
