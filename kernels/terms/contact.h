// What a pair does to its closest points, per unit of its effective mass, so that nothing depends on the
// mesh or the fabric's weight. These parts act side by side once the gap is below the contact distance r:
//
// - The penalty, a soft damped spring, carries light loads such as a few layers of cloth.
// - The multiplier carries the rest. It is kept between substeps and corrected by how far the gap closes,
//   as in an augmented Lagrangian method, so it holds a garment's weight with a stiffness that stays
//   moderate.
// - The core, a barrier, bears what bodies with mass press with. It acts only where a solver has those among
// its
//   unknowns and iterates: one that cannot resolve a barrier's stiffness pumps energy into the cloth.
// - Friction is a spring whose force is kept too, and projected onto Coulomb's cone. Sticking does not creep.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

/// The penalty's damping time over ContactLaw::penalty_time.
inline constexpr float kPenaltyDamping = 2.0F;
/// Fractions of r: where the multiplier catches a closing pair, and the least at which it then rests under a
/// light load.
inline constexpr float kCatchingGap = 0.8F;
inline constexpr float kRestingGap = 0.65F;
/// The load that halves that gap [m/s^2]; for a shirt's fabric, a few kilopascals.
inline constexpr float kCrushingLoad = 2e4F;
/// Fractions of r: where the core begins, below any light load's resting gap, and what no load compresses it
/// to.
inline constexpr float kCoreGap = 0.6F;
inline constexpr float kSolidGap = 0.2F;
/// The stiffness of the multiplier's update over the penalty's, when both have the same time scale.
inline constexpr float kMultiplierStiffness = 16.0F;

struct ContactLaw {
  float substep, penalty_time, multiplier_time;  ///< [s]. The last two set the stiffnesses.
  /// The fraction of a gap that is too small that the multiplier mends in a substep. It leaves a wider one
  /// alone, so that cloth at rest lies on a plain spring: a correction that never ends would make stacks
  /// ring.
  float baumgarte;
  float min_gap;  ///< Any smaller gap counts as this fraction of r.
};

/// What a pair keeps from the substep before [m/s^2].
template <class Real>
struct ContactHistory {
  Vec3<Real> tangential;
  Real normal;  ///< Of all its parts.
  Real multiplier;
};

/// The core's force at one gap, and its slope there.
template <class Real>
struct CoreTangent {
  Real force, stiffness;
};

/// What is left of a fabric once its pile is pressed flat. Below the gap g0 it pushes with
///
///   scale (((g0 - solid) / (gap - solid))^8 - 1),
///
/// which rises without bound. Past `max_force` it goes on along its tangent.
template <class Real>
struct Core {
  static constexpr float kMinRoom = 1e-2F;  ///< Of all that it has. This keeps the power finite.

  Real contact_distance, scale, max_force;

  /// Its tangent where it has this force, taken at `gap`. Newton's method converges from any gap if each
  /// iteration goes by the force that the one before ended with, while the curve itself has no value past the
  /// solid.
  [[nodiscard]] MUSLIN_FN CoreTangent<Real> tangent(Real force, Real gap) const {
    const Real touched = min(max(force, Real(0)), max_force);
    const Real at = gap_at(touched);
    const Real room = at - contact_distance * Real(kSolidGap);
    const Real stiffness = Real(8) * (scale + touched) / room;
    const Real there = touched + stiffness * (at - gap);
    return {max(there, Real(0)), select(there > Real(0), stiffness, Real(0))};
  }

  [[nodiscard]] MUSLIN_FN Real gap_at(Real force) const {
    const Real room = max(sqrt(sqrt(sqrt(scale / (scale + force)))), Real(kMinRoom));
    return contact_distance * (Real(kSolidGap) + Real(kCoreGap - kSolidGap) * room);
  }

  [[nodiscard]] MUSLIN_FN Real force_at(Real gap) const {
    const Real room = (gap / contact_distance - Real(kSolidGap)) * Real(1 / (kCoreGap - kSolidGap));
    Real power = Real(1) / min(max(room, Real(kMinRoom)), Real(1));
    for (int k = 0; k < 3; ++k) power = power * power;
    return scale * (power - Real(1));
  }
};

template <class Real>
struct Contact {
  Vec3<Real> normal;
  Real gap;               ///< At the start of the substep [m].
  Real contact_distance;  ///< r [m]
  Real stiffness;         ///< A pure number.
  Real friction;
  ContactHistory<Real> history;
  CoreTangent<Real> core{};  ///< At the gap that the shift leads to.
};

template <class Real>
struct Response {
  ContactHistory<Real> force;                   ///< All zero where the pair is not active.
  Real normal_stiffness, tangential_stiffness;  ///< [1/s^2]
  Real sticks;                                  ///< 1 or 0.
};

/// The greatest normal stiffness that `respond` gives for a Contact::stiffness of 1.
MUSLIN_FN float hardest_response(const ContactLaw& law) {
  return kMultiplierStiffness / (law.multiplier_time * law.multiplier_time) +
         (1 + kPenaltyDamping * law.penalty_time / law.substep) / (law.penalty_time * law.penalty_time);
}

/// `shift` is how far the first side's closest point moves in this substep, relative to the second's.
///
/// Coulomb's cone is that of the present normal force. A shift that `is_predicted` repeats the force of the
/// substep before and has yet to give way to the change from that, so there the cone is that of the force
/// which is left once a lone pair has given way.
template <class Real>
MUSLIN_FN Response<Real> respond(const Contact<Real>& contact, Vec3<Real> shift, const ContactLaw& law,
                                 bool is_predicted = false) {
  const Real r = contact.contact_distance;
  const Real opening = dot(contact.normal, shift);
  const Real start = max(contact.gap, r * Real(law.min_gap));
  const Real gap = start + opening;

  const Real spring = contact.stiffness * Real(1 / (law.penalty_time * law.penalty_time));
  const Real damper = spring * Real(kPenaltyDamping * law.penalty_time / law.substep);
  const Real penalty = spring * (r - gap) + damper * (min(start, r) - gap);
  const auto has_penalty = gap < r && penalty > Real(0);

  const Real firm =
      contact.stiffness * Real(kMultiplierStiffness / (law.multiplier_time * law.multiplier_time));
  const Real rest =
      r * Real(kRestingGap * kCrushingLoad) / (Real(kCrushingLoad) + contact.history.multiplier);
  const Real caught = min(start, r * Real(kCatchingGap));
  // A wider gap bounds the multiplier lower, so that cloth that is let go is not flung by what is left of it.
  const Real bound = Real(kCrushingLoad) * min(r / start - Real(1), Real(kRestingGap / law.min_gap - 1));
  const Real warm_start =
      select(start < r && firm > Real(0), min(contact.history.multiplier, bound), Real(0));
  const Real multiplier =
      warm_start + firm * (caught + Real(law.baumgarte) * max(rest - caught, Real(0)) - gap);

  const Real firmness = select(has_penalty, spring, Real(0)) + select(multiplier > Real(0), firm, Real(0));
  // Under load, a fabric shears by about its thickness before it slips.
  const Real grip = firmness + contact.core.force / r;
  const Vec3<Real> trial = contact.history.tangential - shift * grip;
  const Vec3<Real> in_plane = trial - contact.normal * dot(contact.normal, trial);
  const Real normal = select(has_penalty, penalty, Real(0)) + max(multiplier, Real(0)) + contact.core.force;
  const Real stiffness = firmness + contact.core.stiffness + select(has_penalty, damper, Real(0));
  const Real before = contact.history.normal;
  const Real pressure =
      is_predicted ? before + (normal - before) / (Real(1) + stiffness * Real(law.substep * law.substep))
                   : normal;
  const Real within_cone = min(contact.friction * pressure / norm(in_plane), Real(1));
  const Real held = select(grip > Real(0), within_cone, Real(0));
  return {{in_plane * held, normal, max(multiplier, Real(0))},
          stiffness,
          grip * held,
          select(held == Real(1), Real(1), Real(0))};
}

}  // namespace muslin::MUSLIN_TARGET
