// What a pair does to its closest points, per unit of its effective mass, so that nothing depends on the
// mesh or the fabric's weight.
//
// Normal: a barrier that starts at the gap r with stiffness k, force = k r ((r / gap)^2 - 1) / 2, and a
// damper in proportion to its stiffness. Tangential: a spring whose force is kept between substeps and cut
// back to Coulomb's cone, so that a sticking contact does not creep.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

/// The barrier takes any smaller gap for this share of r, which bounds its force.
inline constexpr float kLeastGap = 0.04F;
/// The damper's time over the contact time.
inline constexpr float kContactDamping = 2.0F;
/// Stiffness, in masses per substep squared, against closing more than half the gap in one substep.
inline constexpr float kImpactStiffness = 8.0F;

template <class Real>
struct Contact {
  Vec3<Real> normal;
  Real gap;         ///< At the start of the substep [m].
  Real separation;  ///< r [m]
  Real stiffness;   ///< k [1/s^2]
  Real friction;
  Vec4<Real> memory;  ///< The tangential force, and the normal force in w, of the substep before.
};

template <class Real>
struct Response {
  Vec3<Real> tangential;  ///< [m/s^2]
  Real normal;            ///< [m/s^2]; 0 where the pair is not active, and so is all else.
  Real normal_stiffness, tangential_stiffness;  ///< [1/s^2]
};

/// `shift` is how far the first side's closest point moves in this substep, relative to the second's.
template <class Real>
MUSLIN_FN Response<Real> respond(const Contact<Real>& contact, Vec3<Real> shift, float substep,
                                 float contact_time) {
  const Real r = contact.separation;
  const Real k = contact.stiffness;
  const Real opening = dot(contact.normal, shift);
  const Real floored = max(contact.gap, r * Real(kLeastGap));
  const Real gap = floored + opening;
  const Real start = min(floored, r);

  // Past half the starting gap the barrier goes on as a straight line, steep enough to stop an impact.
  const Real knee = start * Real(0.5F);
  const Real squeeze = r / max(gap, knee);
  const Real slope = k * squeeze * squeeze * squeeze +
                     select(gap < knee, Real(kImpactStiffness / (substep * substep)), Real(0));
  const Real spring = k * r * Real(0.5F) * (squeeze * squeeze - Real(1)) + slope * max(knee - gap, Real(0));

  const Real squeezed = r / start;
  const Real grip = k * squeezed * squeezed;
  const Real damper = grip * squeezed * Real(kContactDamping * contact_time / substep);
  const Real normal = spring + damper * (start - gap);
  const auto active = gap < r && normal > Real(0);

  const Vec3<Real> trial = contact.memory.xyz - shift * grip;
  const Vec3<Real> in_plane = trial - contact.normal * dot(contact.normal, trial);
  const Real held =
      select(active, min(contact.friction * contact.memory.w / norm(in_plane), Real(1)), Real(0));
  return {in_plane * held, select(active, normal, Real(0)), select(active, slope + damper, Real(0)),
          grip * held};
}

}  // namespace muslin::MUSLIN_TARGET
