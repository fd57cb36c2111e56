#include "src/geometry/algebra.h"

#include <algorithm>

namespace muslin {

std::optional<Quaternion> unit_quaternion(const double* wxyz) {
  const double length = std::hypot(wxyz[0], std::hypot(wxyz[1], wxyz[2], wxyz[3]));
  if (!std::isnormal(length)) return std::nullopt;
  const Vector3 v = load_vector(wxyz + 1) * (1 / length);
  return Quaternion(wxyz[0] / length, v.x(), v.y(), v.z());
}

Vector3 rotate(const Quaternion& q, const Vector3& a) {
  return a + q.vec().cross(q.vec().cross(a) + a * q.w()) * 2;
}

Quaternion compose(const Quaternion& a, const Quaternion& b) {
  const Vector3 v = b.vec() * a.w() + a.vec() * b.w() + a.vec().cross(b.vec());
  return {a.w() * b.w() - a.vec().dot(b.vec()), v.x(), v.y(), v.z()};
}

Quaternion slerp(const Quaternion& a, const Quaternion& b, double fraction) {
  const double cosine = a.w() * b.w() + a.vec().dot(b.vec());
  const double angle = std::acos(std::min(std::abs(cosine), 1.0));
  const auto weight = [&](double part) {
    return angle > 0 ? std::sin(part * angle) / std::sin(angle) : part;
  };
  return Quaternion(a.coeffs() * weight(1 - fraction) + b.coeffs() * std::copysign(weight(fraction), cosine));
}

}  // namespace muslin
