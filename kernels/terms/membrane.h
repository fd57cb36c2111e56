// The orthotropic membrane. With Fu and Fv the columns of the deformation gradient, along weft and warp,
//
//   energy / area = (weft eu^2 + warp ev^2 + shear g^2) / 2 + coupling eu ev,
//   eu = |Fu| - 1,  ev = |Fv| - 1,  g = Fu . Fv.
//
// Damping adds the same form in the strains' changes, times the damping time over the substep. Green strain
// would be cheaper, but it softens in compression.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

/// Past the strain `start`, a yarn pulls with a further stiffness * band * s / (1 - s), where s is the
/// fraction of `band` that it has used. From the fraction `steepest` on, the tension goes on as a straight
/// line.
template <class Real>
struct StrainLimit {
  Real start, band, stiffness, steepest;
};

template <class Real>
struct Membrane {
  Real weft, warp, coupling, shear;  ///< [N/m]
  Real damping;                      ///< The damping time over the substep.
  StrainLimit<Real> limit{};
};

/// An edge from the vertex in question: where it ends the substep, and how much it changed in it.
template <class Real>
struct Edge {
  Vec3<Real> now, change;
};

/// A triangle's rest shape as seen from one corner; see RingRow. Moving that corner by d changes Fu by
/// -a() d and Fv by -b() d.
template <class Real>
struct Corner {
  Real area, u_first, u_second, v_first, v_second;

  [[nodiscard]] MUSLIN_FN Real a() const { return u_first + u_second; }
  [[nodiscard]] MUSLIN_FN Real b() const { return v_first + v_second; }
};

/// One yarn direction of a triangle.
template <class Real>
struct Yarn {
  Vec3<Real> tangent;  ///< Fu or Fv.
  Real inverse_length;
  Real pull;       ///< Tension over length [N/m].
  Real stiffness;  ///< Along itself, damping included [N/m].
};

template <class Real>
struct Stress {
  Yarn<Real> weft, warp;
  Real shear_pull;
};

template <class Real>
MUSLIN_FN void apply_limit(Yarn<Real>& yarn, Real strain, const StrainLimit<Real>& limit) {
  const Real used = max(strain - limit.start, Real(0)) / limit.band;
  const Real curved = min(used, limit.steepest);
  const Real steep = Real(1) / (Real(1) - curved);
  const Real tension = limit.stiffness * limit.band * steep * (curved + steep * (used - curved));
  yarn.pull = yarn.pull + tension * yarn.inverse_length;
  yarn.stiffness = yarn.stiffness + select(used > Real(0), limit.stiffness * steep * steep, Real(0));
}

/// The energy per area of a yarn direction that is at its limit, which is the integral of that tension.
template <class Real>
MUSLIN_FN Real limit_energy(Real strain, const StrainLimit<Real>& limit) {
  const Real used = max(strain - limit.start, Real(0)) / limit.band;
  const Real curved = min(used, limit.steepest);
  const Real steep = Real(1) / (Real(1) - curved);
  const Real beyond = steep * (used - curved);
  return limit.stiffness * limit.band * limit.band *
         (log(steep) - curved + beyond * (curved + beyond * Real(0.5F)));
}

/// A triangle's deformation. Strains are those of weft, warp and shear.
template <class Real>
struct Deformation {
  Vec3<Real> fu, fv;
  Real inverse_u, inverse_v;  ///< Of their lengths.
  Vec3<Real> strain;
  /// The damping ratio times each strain's change in the substep, formed so that a rigid rotation gives none.
  Vec3<Real> damped_change;
};

template <class Real>
MUSLIN_FN Deformation<Real> deformation_of(const Edge<Real>& first, const Edge<Real>& second,
                                           const Corner<Real>& rest, Real damping) {
  const Vec3<Real> fu = first.now * rest.u_first + second.now * rest.u_second;
  const Vec3<Real> fv = first.now * rest.v_first + second.now * rest.v_second;
  const Vec3<Real> du = first.change * rest.u_first + second.change * rest.u_second;
  const Vec3<Real> dv = first.change * rest.v_first + second.change * rest.v_second;
  // The floor is far below any real stretch, and keeps the pull of a row without a triangle finite.
  const Real length_u = sqrt(norm_squared(fu) + Real(1e-14F));
  const Real length_v = sqrt(norm_squared(fv) + Real(1e-14F));
  const Real inverse_u = Real(1) / length_u;
  const Real inverse_v = Real(1) / length_v;
  const Vec3<Real> mid_u = fu - du * Real(0.5F);
  const Vec3<Real> mid_v = fv - dv * Real(0.5F);
  return {fu,
          fv,
          inverse_u,
          inverse_v,
          {length_u - Real(1), length_v - Real(1), dot(fu, fv)},
          {damping * dot(mid_u, du) * inverse_u, damping * dot(mid_v, dv) * inverse_v,
           damping * (dot(mid_u, dv) + dot(mid_v, du))}};
}

/// The force is minus its gradient: exactly without damping, and with it to first order in the strains'
/// changes.
template <bool kLimited = false, class Real>
MUSLIN_FN Real membrane_energy(const Edge<Real>& first, const Edge<Real>& second, const Corner<Real>& rest,
                               const Membrane<Real>& fabric) {
  const Deformation<Real> at = deformation_of(first, second, rest, Real(1));
  const auto form = [&](Vec3<Real> e) {
    return dot({fabric.weft, fabric.warp, fabric.shear}, times(e, e)) * Real(0.5F) +
           fabric.coupling * e.x * e.y;
  };
  Real energy = form(at.strain) + fabric.damping * form(at.damped_change);
  if constexpr (kLimited)
    energy = energy + limit_energy(at.strain.x, fabric.limit) + limit_energy(at.strain.y, fabric.limit);
  return energy * rest.area;
}

template <bool kLimited, class Real>
MUSLIN_FN Stress<Real> stress_of(const Edge<Real>& first, const Edge<Real>& second, const Corner<Real>& rest,
                                 const Membrane<Real>& fabric) {
  const Deformation<Real> at = deformation_of(first, second, rest, fabric.damping);
  const Vec3<Real> strain = at.strain + at.damped_change;
  const Real damped = Real(1) + fabric.damping;
  Stress<Real> stress = {
      {at.fu, at.inverse_u, (fabric.weft * strain.x + fabric.coupling * strain.y) * at.inverse_u,
       fabric.weft * damped},
      {at.fv, at.inverse_v, (fabric.warp * strain.y + fabric.coupling * strain.x) * at.inverse_v,
       fabric.warp * damped},
      fabric.shear * strain.z};
  if constexpr (kLimited) {
    apply_limit(stress.weft, at.strain.x, fabric.limit);
    apply_limit(stress.warp, at.strain.y, fabric.limit);
  }
  return stress;
}

template <class Real>
MUSLIN_FN Vec3<Real> corner_force(const Stress<Real>& stress, const Corner<Real>& rest) {
  return stress.weft.tangent * ((rest.a() * stress.weft.pull + rest.b() * stress.shear_pull) * rest.area) +
         stress.warp.tangent * ((rest.b() * stress.warp.pull + rest.a() * stress.shear_pull) * rest.area);
}

/// One triangle's term for the vertex where the two edges start. The Hessian leaves out what could make
/// it indefinite: compression and the coupling. Zero area contributes nothing.
template <bool kLimited = false, class Real>
MUSLIN_FN VertexTerm<Real> membrane_term(const Edge<Real>& first, const Edge<Real>& second,
                                         const Corner<Real>& rest, const Membrane<Real>& fabric) {
  const Stress<Real> stress = stress_of<kLimited>(first, second, rest, fabric);
  const Yarn<Real>& u = stress.weft;
  const Yarn<Real>& v = stress.warp;
  const Real a = rest.a();
  const Real b = rest.b();
  const Real au = a * u.inverse_length;
  const Real bv = b * v.inverse_length;
  const Real tension = a * a * max(u.pull, Real(0)) + b * b * max(v.pull, Real(0)) +
                       max(Real(2) * a * b * stress.shear_pull, Real(0));
  const Sym3<Real> material =
      outer(u.tangent, rest.area * u.stiffness * au * au) +
      outer(v.tangent, rest.area * v.stiffness * bv * bv) +
      outer(v.tangent * a + u.tangent * b, rest.area * fabric.shear * (Real(1) + fabric.damping));
  return {corner_force(stress, rest), plus_identity(material, tension * rest.area)};
}

/// The force on a corner, and its row of the triangle's Hessian. The corner's own block is minus
/// the sum of the other two.
template <class Real>
struct CornerRow {
  Vec3<Real> force;
  Mat3<Real> with_first, with_second;
};

/// The part of the Hessian that comes from the stress is this 2 x 2 matrix times the identity.
template <class Real>
struct GeometricStiffness {
  Real uu, vv, uv;
};

/// `along_u` and `along_v` are the stiffnesses that each yarn direction has beyond that.
template <class Real>
MUSLIN_FN CornerRow<Real> corner_row(const Stress<Real>& stress, const Corner<Real>& rest,
                                     const Membrane<Real>& fabric, const GeometricStiffness<Real>& geometric,
                                     Real along_u, Real along_v) {
  const Vec3<Real> fu = stress.weft.tangent;
  const Vec3<Real> fv = stress.warp.tangent;
  const Real a = -rest.a() * rest.area;
  const Real b = -rest.b() * rest.area;
  const Real damped = Real(1) + fabric.damping;
  const Real coupling = fabric.coupling * damped;
  const Vec3<Real> u = fu * stress.weft.inverse_length;
  const Vec3<Real> v = fv * stress.warp.inverse_length;
  const Vec3<Real> sheared = (fv * a + fu * b) * (fabric.shear * damped);
  const Mat3<Real> by_u = plus_identity(outer(u * (along_u * a) + v * (coupling * b), u) + outer(sheared, fv),
                                        geometric.uu * a + geometric.uv * b);
  const Mat3<Real> by_v = plus_identity(outer(v * (along_v * b) + u * (coupling * a), v) + outer(sheared, fu),
                                        geometric.vv * b + geometric.uv * a);
  return {corner_force(stress, rest), by_u * rest.u_first + by_v * rest.v_first,
          by_u * rest.u_second + by_v * rest.v_second};
}

/// Exact where the edges have not changed in the substep.
template <bool kLimited = false, class Real>
MUSLIN_FN CornerRow<Real> membrane_hessian(const Edge<Real>& first, const Edge<Real>& second,
                                           const Corner<Real>& rest, const Membrane<Real>& fabric) {
  const Stress<Real> stress = stress_of<kLimited>(first, second, rest, fabric);
  const Yarn<Real>& u = stress.weft;
  const Yarn<Real>& v = stress.warp;
  return corner_row(stress, rest, fabric, {u.pull, v.pull, stress.shear_pull}, u.stiffness - u.pull,
                    v.stiffness - v.pull);
}

/// The same with compression taken out of the stress, which makes it positive semi-definite. Unlike the
/// constant matrix of plain projective dynamics, it does not resist motion out of the plane with the stretch
/// stiffness.
template <bool kLimited = false, class Real>
MUSLIN_FN CornerRow<Real> projected_membrane_hessian(const Edge<Real>& first, const Edge<Real>& second,
                                                     const Corner<Real>& rest, const Membrane<Real>& fabric) {
  const Stress<Real> stress = stress_of<kLimited>(first, second, rest, fabric);
  const Yarn<Real>& u = stress.weft;
  const Yarn<Real>& v = stress.warp;
  // Clamp the eigenvalues of [u.pull, shear_pull; shear_pull, v.pull] at zero.
  const Real mean = (u.pull + v.pull) * Real(0.5F);
  const Real skew = (u.pull - v.pull) * Real(0.5F);
  const Real radius = sqrt(skew * skew + stress.shear_pull * stress.shear_pull + Real(kTiny));
  const Real high = max(mean + radius, Real(0));
  const Real low = max(mean - radius, Real(0));
  const Real taut = (high + low) * Real(0.5F);
  const Real kept = (high - low) / (Real(2) * radius);
  return corner_row(stress, rest, fabric, {taut + kept * skew, taut - kept * skew, kept * stress.shear_pull},
                    u.stiffness, v.stiffness);
}

}  // namespace muslin::MUSLIN_TARGET
