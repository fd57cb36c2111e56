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

/// The distance that the sides keep along the normal, before what slab_width makes of their displacements.
/// A vertex may lie far outside a plane's three nodes, so the plane's turn is taken off in advance.
template <class Real>
MUSLIN_FN Real clear_distance(const Quad<Real>& x, const Quad<Real>& moves, const Closest<Real>& nearest,
                              Real kind) {
  const Real slab = slab_width(x, nearest.normal, kind);
  const auto plane = is_kind(kind, PairKind::kPointPlane);
  if (!any(plane)) return slab;
  const Real turn = norm(moves.at[2] - moves.at[1]) + norm(moves.at[3] - moves.at[1]);
  const Real lever = norm(x.at[0] - x.at[1]) + norm(moves.at[0] - moves.at[1]);
  return select(plane, slab - turn * lever, slab);
}

/// The most that a node of one side moves relative to a node of the other.
MUSLIN_FN float greatest_relative_move(const Quad<float>& moves, float kind) {
  const int split = is_kind(kind, PairKind::kEdgeEdge) ? 2 : 1;
  float most = 0;
  for (int i = 0; i < 2; ++i) {
    for (int j = 1; j < 4; ++j) {
      if (i < split && j >= split) most = max(most, norm_squared(moves.at[i] - moves.at[j]));
    }
  }
  return sqrt(most);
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
    // The height over a plane is all but linear in time; its slight curve comes from the plane's turn.
    Closest<float> then{};
    for (int quarter = 4; quarter > 0; --quarter) {
      then = closest(moved(start, moves, static_cast<float>(quarter) / 4), kind, depth);
      if (then.distance < least) return {true, then};
    }
    return {false, then};
  }
  constexpr int kMaxRounds = 32;
  const float speed = greatest_relative_move(moves, kind);
  float time = 0;
  for (int round = 0;; ++round) {
    const Quad<float> now = moved(start, moves, time);
    const Closest<float> nearest = closest(now, kind, depth);
    const float room = nearest.distance - least;
    const float slab = slab_width(now, nearest.normal, kind) - least;
    const float closing = max(-slab_width(moves, nearest.normal, kind), 0.0F);
    if (slab >= closing * (1 - time) || room >= speed * (1 - time)) return {false, nearest};
    if (!(room > tolerance) || round == kMaxRounds) return {true, nearest};
    // Where rounding has spoilt the plane, the distance still cannot shrink faster than the nodes move.
    time += max(slab > 0 ? slab / closing : 0, room / speed);
  }
}

}  // namespace muslin::MUSLIN_TARGET
