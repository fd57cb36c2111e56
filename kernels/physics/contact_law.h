// What a pair does to its closest points, per unit of its effective mass, so that nothing depends on the
// mesh or the fabric's weight. Three parts act side by side once the gap is below the separation r:
//
// - The cushion, a soft damped spring, carries light loads such as a few layers of cloth.
// - The stop carries the rest. Its force is kept between substeps and corrected by how far the gap closes,
//   as in an augmented Lagrangian method, so it holds any load with a stiffness that stays moderate. A
//   barrier would not do: the solvers cannot resolve its stiffness, and then it pumps energy into the cloth.
// - Friction is a spring whose force is kept too, and cut back to Coulomb's cone. Sticking does not creep.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

/// Any smaller gap counts as this share of r, which bounds the force on cloth that has no room.
inline constexpr float kLeastGap = 0.1F;
/// The cushion's damping time over the contact time.
inline constexpr float kCushionDamping = 2.0F;
/// Shares of r: where the stop catches a closing pair, and the least at which it then rests under a light
/// load.
inline constexpr float kStopCatches = 0.8F;
inline constexpr float kStopRests = 0.65F;
/// The load that halves that gap [m/s^2]; for a shirt's fabric, a few kilopascals.
inline constexpr float kCrushingLoad = 2e4F;
/// The stop's stiffness over the cushion's, when both have the same time scale.
inline constexpr float kStopStiffness = 16.0F;

/// What a pair keeps from the substep before [m/s^2].
template <class Real>
struct ContactMemory {
  Vec3<Real> tangential;
  Real normal;  ///< Of cushion and stop.
  Real stop;
};

template <class Real>
struct Contact {
  Vec3<Real> normal;
  Real gap;         ///< At the start of the substep [m].
  Real separation;  ///< r [m]
  Real stiffness;   ///< See Search::stiffness.
  Real friction;
  ContactMemory<Real> memory;
};

template <class Real>
struct Response {
  ContactMemory<Real> force;                    ///< All zero where the pair is not active.
  Real normal_stiffness, tangential_stiffness;  ///< [1/s^2]
  Real sticks;                                  ///< 1 or 0.
};

/// The greatest normal stiffness that `respond` gives for a Contact::stiffness of 1.
MUSLIN_FN float hardest_response(const ContactTimes& times) {
  return kStopStiffness / (times.stop * times.stop) +
         (1 + kCushionDamping * times.cushion / times.substep) / (times.cushion * times.cushion);
}

/// `shift` is how far the first side's closest point moves in this substep, relative to the second's.
template <class Real>
MUSLIN_FN Response<Real> respond(const Contact<Real>& contact, Vec3<Real> shift, const ContactTimes& times) {
  const Real r = contact.separation;
  const Real opening = dot(contact.normal, shift);
  const Real start = max(contact.gap, r * Real(kLeastGap));
  const Real gap = start + opening;

  const Real spring = contact.stiffness * Real(1 / (times.cushion * times.cushion));
  const Real damper = spring * Real(kCushionDamping * times.cushion / times.substep);
  const Real cushion = spring * (r - gap) + damper * (min(start, r) - gap);
  const auto cushioned = gap < r && cushion > Real(0);

  const Real firm = contact.stiffness * Real(kStopStiffness / (times.stop * times.stop));
  const Real rest = r * Real(kStopRests * kCrushingLoad) / (Real(kCrushingLoad) + contact.memory.stop);
  const Real caught = min(start, r * Real(kStopCatches));
  // The wider the gap, the less it may hold: cloth that is let go must not be flung by what is left.
  const Real most = Real(kCrushingLoad) * min(r / start - Real(1), Real(kStopRests / kLeastGap - 1));
  const Real carried = select(start < r && firm > Real(0), min(contact.memory.stop, most), Real(0));
  const Real stop = carried + firm * (caught + Real(times.recovery) * max(rest - caught, Real(0)) - gap);
  const auto stopped = stop > Real(0);

  const Real grip = select(cushioned, spring, Real(0)) + select(stopped, firm, Real(0));
  const Vec3<Real> trial = contact.memory.tangential - shift * grip;
  const Vec3<Real> in_plane = trial - contact.normal * dot(contact.normal, trial);
  const Real normal = select(cushioned, cushion, Real(0)) + max(stop, Real(0));
  // The cone is that of the substep before, whose normal force is settled, unless the pair is new.
  const Real pressure = select(contact.memory.normal > Real(0), contact.memory.normal, normal);
  const Real within_cone = min(contact.friction * pressure / norm(in_plane), Real(1));
  const Real held = select(grip > Real(0), within_cone, Real(0));
  return {{in_plane * held, normal, max(stop, Real(0))},
          grip + select(cushioned, damper, Real(0)),
          grip * held,
          select(held == Real(1), Real(1), Real(0))};
}

}  // namespace muslin::MUSLIN_TARGET
