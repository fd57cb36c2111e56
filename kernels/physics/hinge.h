// Bending: energy = stiffness (angle - rest)^2 / 2 on each edge between two triangles.
#pragma once

#include "kernels/math/angles.h"

namespace muslin::MUSLIN_TARGET {

/// The dihedral angle, 0 when flat, and its gradient at nodes 1 to 3. Node 0's is minus their sum.
template <class Real>
struct Dihedral {
  Real angle;
  Vec3<Real> gradient[3];
};

/// `span` holds nodes 1 to 3 relative to node 0: the shared edge, then the two tips. Below
/// `least_normal_squared`, a triangle's gradient fades instead of growing without bound.
template <class Real>
MUSLIN_FN Dihedral<Real> dihedral(const Vec3<Real> (&span)[3], Real least_normal_squared) {
  const Vec3<Real> edge = span[0];
  const Vec3<Real> left = cross(edge, span[1]);
  const Vec3<Real> right = cross(span[2], edge);
  const Real length = norm(edge);
  const Vec3<Real> at_left = left * (length / max(norm_squared(left), least_normal_squared));
  const Vec3<Real> at_right = right * (length / max(norm_squared(right), least_normal_squared));
  const Real along = Real(-1) / (length * length);
  const Vec3<Real> at_end = at_left * (dot(span[1], edge) * along) + at_right * (dot(span[2], edge) * along);
  return {atan2(length * dot(span[1], right), dot(left, right)), {at_end, at_left, at_right}};
}

/// The moment that resists the angle [N m]: a node's force is minus this times its gradient. `change` is
/// how the spans changed in this substep, and `damping` the damping time over the substep.
template <class Real>
MUSLIN_FN Real hinge_moment(const Dihedral<Real>& hinge, const Vec3<Real> (&change)[3], Real rest_angle,
                            Real stiffness, Real damping) {
  const Real turned = dot(hinge.gradient[0], change[0]) + dot(hinge.gradient[1], change[1]) +
                      dot(hinge.gradient[2], change[2]);
  // A fold that rests nearly shut may read as nearly shut the other way.
  const Real bent = hinge.angle - rest_angle;
  const Real wrapped = select(abs(bent) > Real(1.5F * kPi),
                              select(bent > Real(0), bent - Real(2 * kPi), bent + Real(2 * kPi)), bent);
  return stiffness * (wrapped + damping * turned);
}

}  // namespace muslin::MUSLIN_TARGET
