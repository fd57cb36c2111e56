// Continuous collision detection for one pair whose nodes move along straight lines.
#pragma once

#include "kernels/physics/closest.h"
#include "kernels/physics/contact_law.h"

namespace muslin::MUSLIN_TARGET {

/// The gap that a pair must keep throughout a substep that it starts with `gap`.
template <class Real>
MUSLIN_FN Real gap_to_keep(Real gap, Real separation) {
  return min(gap * Real(0.9F), separation * Real(0.5F * kLeastGap));
}

/// A pair that starts this close gets a push even if it keeps its gap, so that gaps cannot dwindle away.
template <class Real>
MUSLIN_FN auto has_dwindled(Real gap, Real separation) {
  return gap < separation * Real(0.55F * kLeastGap);
}

/// A pair that starts a substep overlapping, or too close to tell, is left to the contact force.
template <class Real>
MUSLIN_FN auto starts_clear(Real gap, Real separation) {
  return gap > separation * Real(1e-3F);
}

struct Approach {
  bool too_close;
  Closest<float> at;  ///< Where the pair then is.
};

/// Whether the distance could fall below `least`, by conservative advancement: each round goes on for as
/// long as the plane between the present closest points keeps the sides apart. That bound uses relative
/// motion along the normal alone, so common motion and sliding cost nothing. May err towards "too close".
MUSLIN_COLD Approach find_approach(const Quad<float>& start, const Quad<float>& moves, float kind,
                                   float depth, float least, float tolerance) {
  if (is_kind(kind, PairKind::kPointPlane)) {
    const Closest<float> end = closest(moved(start, moves, 1.0F), kind, depth);
    return {end.distance < least, end};
  }
  constexpr int kMaxRounds = 32;
  float time = 0;
  for (int round = 0;; ++round) {
    const Quad<float> now = moved(start, moves, time);
    const Closest<float> nearest = closest(now, kind, depth);
    const float room = slab_width(now, nearest.normal, kind) - least;
    const float closing = max(-slab_width(moves, nearest.normal, kind), 0.0F);
    if (room >= closing * (1 - time)) return {false, nearest};
    if (!(room > tolerance) || round == kMaxRounds) return {true, nearest};
    time += room / closing;
  }
}

}  // namespace muslin::MUSLIN_TARGET
