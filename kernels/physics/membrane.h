// The orthotropic membrane. With Fu and Fv the images of the pattern's weft and warp directions,
//
//   energy / area = (weft eu^2 + warp ev^2 + shear g^2) / 2 + coupling eu ev,
//   eu = |Fu| - 1,  ev = |Fv| - 1,  g = Fu . Fv.
//
// Green strain would be cheaper, but it softens in compression.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

template <class Real>
struct Membrane {
  Real weft, warp, coupling, shear;  ///< [N/m]
  Real damping;                      ///< The damping time over the substep.
};

/// An edge from the vertex in question: where it ends the substep, and how much it changed in it.
template <class Real>
struct Spoke {
  Vec3<Real> now, change;
};

/// A triangle's rest shape as seen from one corner; see FanRow.
template <class Real>
struct Corner {
  Real area, u_first, u_second, v_first, v_second;
};

/// One triangle's term for the vertex where the two spokes start. The stiffness leaves out what could make
/// it indefinite: compression and the coupling. Zero area contributes nothing.
template <class Real>
MUSLIN_FN VertexTerm<Real> membrane_term(const Spoke<Real>& first, const Spoke<Real>& second,
                                         const Corner<Real>& rest, const Membrane<Real>& fabric) {
  const Vec3<Real> fu = first.now * rest.u_first + second.now * rest.u_second;
  const Vec3<Real> fv = first.now * rest.v_first + second.now * rest.v_second;
  const Vec3<Real> du = first.change * rest.u_first + second.change * rest.u_second;
  const Vec3<Real> dv = first.change * rest.v_first + second.change * rest.v_second;
  const Real length_u = norm(fu);
  const Real length_v = norm(fv);
  const Real inverse_u = Real(1) / length_u;
  const Real inverse_v = Real(1) / length_v;

  // Damping adds a multiple of each strain's change, formed so that a finite rigid turn gives none.
  const Vec3<Real> mid_u = fu - du * Real(0.5F);
  const Vec3<Real> mid_v = fv - dv * Real(0.5F);
  const Real strain_u = length_u - Real(1) + fabric.damping * dot(mid_u, du) * inverse_u;
  const Real strain_v = length_v - Real(1) + fabric.damping * dot(mid_v, dv) * inverse_v;
  const Real strain_shear = dot(fu, fv) + fabric.damping * (dot(mid_u, dv) + dot(mid_v, du));

  const Real pull_u = (fabric.weft * strain_u + fabric.coupling * strain_v) * inverse_u;
  const Real pull_v = (fabric.warp * strain_v + fabric.coupling * strain_u) * inverse_v;
  const Real pull_shear = fabric.shear * strain_shear;

  // Moving the vertex by d changes Fu by -a d and Fv by -b d.
  const Real a = rest.u_first + rest.u_second;
  const Real b = rest.v_first + rest.v_second;
  const Vec3<Real> force = fu * ((a * pull_u + b * pull_shear) * rest.area) +  //
                           fv * ((b * pull_v + a * pull_shear) * rest.area);

  const Real weight = rest.area * (Real(1) + fabric.damping);
  const Real au = a * inverse_u;
  const Real bv = b * inverse_v;
  const Real tension = a * a * max(pull_u, Real(0)) + b * b * max(pull_v, Real(0)) +
                       max(Real(2) * a * b * pull_shear, Real(0));
  const Sym3<Real> material = outer(fu, weight * fabric.weft * au * au) +
                              outer(fv, weight * fabric.warp * bv * bv) +
                              outer(fv * a + fu * b, weight * fabric.shear);
  return {force, plus_identity(material, tension * rest.area)};
}

}  // namespace muslin::MUSLIN_TARGET
