// The orthotropic membrane. With Fu and Fv the images of the pattern's weft and warp directions,
//
//   energy / area = (weft eu^2 + warp ev^2 + shear g^2) / 2 + coupling eu ev,
//   eu = |Fu| - 1,  ev = |Fv| - 1,  g = Fu . Fv.
//
// Green strain would be cheaper, but it softens in compression.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

/// Past the strain `start`, a thread pulls with a further stiffness * band * s / (1 - s), where s is the
/// share of `band` that it has used.
template <class Real>
struct StrainLimit {
  Real start, band, stiffness;
};

/// From this share of the band on, the pull goes on as a straight line.
inline constexpr float kSteepestShareOfBand = 0.9F;

template <class Real>
struct Membrane {
  Real weft, warp, coupling, shear;  ///< [N/m]
  Real damping;                      ///< The damping time over the substep.
  StrainLimit<Real> limit{};
};

/// An edge from the vertex in question: where it ends the substep, and how much it changed in it.
template <class Real>
struct Spoke {
  Vec3<Real> now, change;
};

/// A triangle's rest shape as seen from one corner; see FanRow. Moving that corner by d changes Fu by
/// -a() d and Fv by -b() d.
template <class Real>
struct Corner {
  Real area, u_first, u_second, v_first, v_second;

  [[nodiscard]] MUSLIN_FN Real a() const { return u_first + u_second; }
  [[nodiscard]] MUSLIN_FN Real b() const { return v_first + v_second; }
};

/// One family of threads in a triangle.
template <class Real>
struct Thread {
  Vec3<Real> image;
  Real inverse_length;
  Real pull;       ///< Tension over length [N/m].
  Real stiffness;  ///< Along itself, damping included [N/m].
};

template <class Real>
struct Stress {
  Thread<Real> weft, warp;
  Real shear_pull;
};

template <class Real>
MUSLIN_FN void apply_limit(Thread<Real>& thread, Real strain, const StrainLimit<Real>& limit) {
  const Real used = max(strain - limit.start, Real(0)) / limit.band;
  const Real curved = min(used, Real(kSteepestShareOfBand));
  const Real steep = Real(1) / (Real(1) - curved);
  const Real tension = limit.stiffness * limit.band * steep * (curved + steep * (used - curved));
  thread.pull = thread.pull + tension * thread.inverse_length;
  thread.stiffness = thread.stiffness + select(used > Real(0), limit.stiffness * steep * steep, Real(0));
}

template <bool kLimited, class Real>
MUSLIN_FN Stress<Real> stress_of(const Spoke<Real>& first, const Spoke<Real>& second,
                                 const Corner<Real>& rest, const Membrane<Real>& fabric) {
  const Vec3<Real> fu = first.now * rest.u_first + second.now * rest.u_second;
  const Vec3<Real> fv = first.now * rest.v_first + second.now * rest.v_second;
  const Vec3<Real> du = first.change * rest.u_first + second.change * rest.u_second;
  const Vec3<Real> dv = first.change * rest.v_first + second.change * rest.v_second;
  // The floor is far below any real stretch, and keeps the pull of a row without a triangle finite.
  const Real length_u = sqrt(norm_squared(fu) + Real(1e-14F));
  const Real length_v = sqrt(norm_squared(fv) + Real(1e-14F));
  const Real inverse_u = Real(1) / length_u;
  const Real inverse_v = Real(1) / length_v;

  // Damping adds a multiple of each strain's change, formed so that a finite rigid turn gives none.
  const Vec3<Real> mid_u = fu - du * Real(0.5F);
  const Vec3<Real> mid_v = fv - dv * Real(0.5F);
  const Real strain_u = length_u - Real(1) + fabric.damping * dot(mid_u, du) * inverse_u;
  const Real strain_v = length_v - Real(1) + fabric.damping * dot(mid_v, dv) * inverse_v;
  const Real strain_shear = dot(fu, fv) + fabric.damping * (dot(mid_u, dv) + dot(mid_v, du));

  const Real damped = Real(1) + fabric.damping;
  Stress<Real> stress = {{fu, inverse_u, (fabric.weft * strain_u + fabric.coupling * strain_v) * inverse_u,
                          fabric.weft * damped},
                         {fv, inverse_v, (fabric.warp * strain_v + fabric.coupling * strain_u) * inverse_v,
                          fabric.warp * damped},
                         fabric.shear * strain_shear};
  if constexpr (kLimited) {
    apply_limit(stress.weft, length_u - Real(1), fabric.limit);
    apply_limit(stress.warp, length_v - Real(1), fabric.limit);
  }
  return stress;
}

template <class Real>
MUSLIN_FN Vec3<Real> corner_force(const Stress<Real>& stress, const Corner<Real>& rest) {
  return stress.weft.image * ((rest.a() * stress.weft.pull + rest.b() * stress.shear_pull) * rest.area) +
         stress.warp.image * ((rest.b() * stress.warp.pull + rest.a() * stress.shear_pull) * rest.area);
}

/// One triangle's term for the vertex where the two spokes start. The stiffness leaves out what could make
/// it indefinite: compression and the coupling. Zero area contributes nothing.
template <bool kLimited = false, class Real>
MUSLIN_FN VertexTerm<Real> membrane_term(const Spoke<Real>& first, const Spoke<Real>& second,
                                         const Corner<Real>& rest, const Membrane<Real>& fabric) {
  const Stress<Real> stress = stress_of<kLimited>(first, second, rest, fabric);
  const Thread<Real>& u = stress.weft;
  const Thread<Real>& v = stress.warp;
  const Real a = rest.a();
  const Real b = rest.b();
  const Real au = a * u.inverse_length;
  const Real bv = b * v.inverse_length;
  const Real tension = a * a * max(u.pull, Real(0)) + b * b * max(v.pull, Real(0)) +
                       max(Real(2) * a * b * stress.shear_pull, Real(0));
  const Sym3<Real> material =
      outer(u.image, rest.area * u.stiffness * au * au) + outer(v.image, rest.area * v.stiffness * bv * bv) +
      outer(v.image * a + u.image * b, rest.area * fabric.shear * (Real(1) + fabric.damping));
  return {corner_force(stress, rest), plus_identity(material, tension * rest.area)};
}

/// The force on a corner, and its row of the triangle's stiffness matrix. The corner's own block is minus
/// the sum of the other two.
template <class Real>
struct CornerRow {
  Vec3<Real> force;
  Mat3<Real> with_first, with_second;
};

/// The matrix is the energy's Hessian with compression taken out of the stress, and so is positive
/// semi-definite. Unlike the constant matrix of plain projective dynamics, it does not resist motion out of
/// the plane with the stretch stiffness.
template <bool kLimited = false, class Real>
MUSLIN_FN CornerRow<Real> membrane_row(const Spoke<Real>& first, const Spoke<Real>& second,
                                       const Corner<Real>& rest, const Membrane<Real>& fabric) {
  const Stress<Real> stress = stress_of<kLimited>(first, second, rest, fabric);
  const Thread<Real>& u = stress.weft;
  const Thread<Real>& v = stress.warp;

  // Clamp the eigenvalues of [u.pull, shear_pull; shear_pull, v.pull] at zero.
  const Real mean = (u.pull + v.pull) * Real(0.5F);
  const Real skew = (u.pull - v.pull) * Real(0.5F);
  const Real radius = sqrt(skew * skew + stress.shear_pull * stress.shear_pull + Real(kTiny));
  const Real high = max(mean + radius, Real(0));
  const Real low = max(mean - radius, Real(0));
  const Real taut = (high + low) * Real(0.5F);
  const Real kept = (high - low) / (Real(2) * radius);

  const Real a = -rest.a() * rest.area;
  const Real b = -rest.b() * rest.area;
  const Real damped = Real(1) + fabric.damping;
  const Real coupling = fabric.coupling * damped;
  const Vec3<Real> along_u = u.image * u.inverse_length;
  const Vec3<Real> along_v = v.image * v.inverse_length;
  const Vec3<Real> sheared = (v.image * a + u.image * b) * (fabric.shear * damped);
  const Mat3<Real> by_u = plus_identity(
      outer(along_u * (u.stiffness * a) + along_v * (coupling * b), along_u) + outer(sheared, v.image),
      (taut + kept * skew) * a + kept * stress.shear_pull * b);
  const Mat3<Real> by_v = plus_identity(
      outer(along_v * (v.stiffness * b) + along_u * (coupling * a), along_v) + outer(sheared, u.image),
      (taut - kept * skew) * b + kept * stress.shear_pull * a);
  return {corner_force(stress, rest), by_u * rest.u_first + by_v * rest.v_first,
          by_u * rest.u_second + by_v * rest.v_second};
}

}  // namespace muslin::MUSLIN_TARGET
