// Vectors and symmetric matrices in three dimensions, over any lane type.
#pragma once

#include "kernels/math/lanes.h"

namespace muslin::MUSLIN_TARGET {

/// The cube root of x >= 0, to within 3e-5 of itself and 1e-10.
template <class Real>
MUSLIN_FN Real cbrt(Real x) {
  const Real safe = max(x, Real(1e-30F));
  Real inverse = rough_inverse_cbrt(safe);
  for (int k = 0; k < 2; ++k)
    inverse = inverse * (Real(4.0F / 3) - safe * inverse * inverse * inverse * Real(1.0F / 3));
  return safe * inverse * inverse;
}

/// The natural logarithm for x from 1 to 1000, from plain arithmetic so that all backends round alike.
template <class Real>
MUSLIN_FN Real log(Real x) {
  const Real root = sqrt(sqrt(sqrt(x)));
  const Real t = (root - Real(1)) / (root + Real(1));
  Real series = Real(0);
  for (int power = 21; power > 0; power -= 2)
    series = Real(1) / Real(static_cast<float>(power)) + series * t * t;
  return Real(16) * t * series;
}

template <class Real>
MUSLIN_FN Vec3<Real> operator+(Vec3<Real> a, Vec3<Real> b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class Real>
MUSLIN_FN Vec4<Real> operator+(const Vec4<Real>& a, const Vec4<Real>& b) {
  return {a.xyz + b.xyz, a.w + b.w};
}
template <class Real>
MUSLIN_FN Vec3<Real> operator-(Vec3<Real> a, Vec3<Real> b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class Real>
MUSLIN_FN Vec3<Real> operator-(Vec3<Real> a) {
  return {-a.x, -a.y, -a.z};
}
template <class Real>
MUSLIN_FN Vec3<Real> operator*(Vec3<Real> a, Real s) {
  return {a.x * s, a.y * s, a.z * s};
}
/// Entry by entry.
template <class Real>
MUSLIN_FN Vec3<Real> times(Vec3<Real> a, Vec3<Real> b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
template <class Real>
MUSLIN_FN Real dot(Vec3<Real> a, Vec3<Real> b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class Real>
MUSLIN_FN Vec3<Real> cross(Vec3<Real> a, Vec3<Real> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class Real>
MUSLIN_FN Real norm_squared(Vec3<Real> a) {
  return dot(a, a);
}
/// Never zero, so that it can divide.
template <class Real>
MUSLIN_FN Real norm(Vec3<Real> a) {
  return sqrt(dot(a, a) + Real(kTiny));
}
template <class Real>
MUSLIN_FN Vec3<Real> abs(Vec3<Real> a) {
  return {abs(a.x), abs(a.y), abs(a.z)};
}
template <class Real>
MUSLIN_FN Vec3<Real> lowest(Vec3<Real> a, Vec3<Real> b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
template <class Real>
MUSLIN_FN Vec3<Real> highest(Vec3<Real> a, Vec3<Real> b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}
template <class Mask, class Real>
MUSLIN_FN Vec3<Real> select(Mask condition, Vec3<Real> a, Vec3<Real> b) {
  return {select(condition, a.x, b.x), select(condition, a.y, b.y), select(condition, a.z, b.z)};
}
template <class Real>
MUSLIN_FN Vec3<Real> zero3() {
  return {Real(0), Real(0), Real(0)};
}
/// The same vector in every lane.
template <class Real>
MUSLIN_FN Vec3<Real> spread(const Vec3<float>& a) {
  return {Real(a.x), Real(a.y), Real(a.z)};
}

/// Three consecutive arrays of a block, from `lane` on.
template <class Real>
MUSLIN_FN Vec3<Real> load3(const float (*rows)[kBlock], int lane) {
  return {load<Real>(rows[0] + lane), load<Real>(rows[1] + lane), load<Real>(rows[2] + lane)};
}
template <class Real>
MUSLIN_FN void store3(float (*rows)[kBlock], int lane, Vec3<Real> a) {
  store(rows[0] + lane, a.x);
  store(rows[1] + lane, a.y);
  store(rows[2] + lane, a.z);
}

template <class Real>
MUSLIN_FN Sym3<Real> operator+(Sym3<Real> a, Sym3<Real> b) {
  return {a.diagonal + b.diagonal, a.off + b.off};
}
template <class Real>
MUSLIN_FN Sym3<Real> operator*(Sym3<Real> a, Real s) {
  return {a.diagonal * s, a.off * s};
}
template <class Real>
MUSLIN_FN Vec3<Real> operator*(Sym3<Real> a, Vec3<Real> v) {
  return {a.diagonal.x * v.x + a.off.x * v.y + a.off.y * v.z,
          a.off.x * v.x + a.diagonal.y * v.y + a.off.z * v.z,
          a.off.y * v.x + a.off.z * v.y + a.diagonal.z * v.z};
}
/// a + s I
template <class Real>
MUSLIN_FN Sym3<Real> plus_identity(Sym3<Real> a, Real s) {
  return {{a.diagonal.x + s, a.diagonal.y + s, a.diagonal.z + s}, a.off};
}
/// s v v^T
template <class Real>
MUSLIN_FN Sym3<Real> outer(Vec3<Real> v, Real s) {
  const Vec3<Real> t = v * s;
  return {{t.x * v.x, t.y * v.y, t.z * v.z}, {t.x * v.y, t.x * v.z, t.y * v.z}};
}

/// Six consecutive arrays of a block, from `lane` on.
template <class Real>
MUSLIN_FN Sym3<Real> load6(const float (*rows)[kBlock], int lane) {
  return {load3<Real>(rows, lane), load3<Real>(rows + 3, lane)};
}
template <class Real>
MUSLIN_FN void store6(float (*rows)[kBlock], int lane, Sym3<Real> a) {
  store3(rows, lane, a.diagonal);
  store3(rows + 3, lane, a.off);
}

template <class Real>
struct Mat3 {
  Vec3<Real> x, y, z;  ///< Rows.
};

template <class Real>
MUSLIN_FN Mat3<Real> operator+(const Mat3<Real>& a, const Mat3<Real>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class Real>
MUSLIN_FN Mat3<Real> operator*(const Mat3<Real>& a, Real s) {
  return {a.x * s, a.y * s, a.z * s};
}
template <class Real>
MUSLIN_FN Vec3<Real> operator*(const Mat3<Real>& a, Vec3<Real> v) {
  return {dot(a.x, v), dot(a.y, v), dot(a.z, v)};
}
template <class Real>
MUSLIN_FN Mat3<Real> plus_identity(const Mat3<Real>& a, Real s) {
  return {{a.x.x + s, a.x.y, a.x.z}, {a.y.x, a.y.y + s, a.y.z}, {a.z.x, a.z.y, a.z.z + s}};
}
/// a b^T
template <class Real>
MUSLIN_FN Mat3<Real> outer(Vec3<Real> a, Vec3<Real> b) {
  return {b * a.x, b * a.y, b * a.z};
}
template <class Real>
MUSLIN_FN Sym3<Real> upper_half(const Mat3<Real>& a) {
  return {{a.x.x, a.y.y, a.z.z}, {a.x.y, a.x.z, a.y.z}};
}

template <class Real>
MUSLIN_FN Factors<Real> factorise(Sym3<Real> a) {
  const Real inverse0 = Real(1) / a.diagonal.x;
  const Real l10 = a.off.x * inverse0;
  const Real l20 = a.off.y * inverse0;
  const Real inverse1 = Real(1) / (a.diagonal.y - l10 * a.off.x);
  const Real a21 = a.off.z - l20 * a.off.x;
  const Real l21 = a21 * inverse1;
  return {{inverse0, inverse1, Real(1) / (a.diagonal.z - l20 * a.off.y - l21 * a21)}, {l10, l20, l21}};
}

template <class Real>
MUSLIN_FN Vec3<Real> solve(const Factors<Real>& a, Vec3<Real> b) {
  const Real y1 = b.y - a.lower.x * b.x;
  const Real z = (b.z - a.lower.y * b.x - a.lower.z * y1) * a.inverse_pivots.z;
  const Real y = y1 * a.inverse_pivots.y - a.lower.z * z;
  return {b.x * a.inverse_pivots.x - a.lower.x * y - a.lower.y * z, y, z};
}

template <class Real>
MUSLIN_FN Vec3<Real> solve(Sym3<Real> a, Vec3<Real> b) {
  return solve(factorise(a), b);
}

/// A force on one vertex [N], and the vertex's own block of the Hessian, made positive semi-definite [N/m].
template <class Real>
struct VertexTerm {
  Vec3<Real> force;
  Sym3<Real> hessian;
};

template <class Real>
MUSLIN_FN VertexTerm<Real> operator+(VertexTerm<Real> a, VertexTerm<Real> b) {
  return {a.force + b.force, a.hessian + b.hessian};
}

}  // namespace muslin::MUSLIN_TARGET
