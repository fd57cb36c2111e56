// The little vector algebra that reading scenes and drawing them needs.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace muslin::tools {

struct Vec3 {
  double x = 0, y = 0, z = 0;
};

template <class Real>
Vec3 load_vec3(const Real* xyz) {
  return {xyz[0], xyz[1], xyz[2]};
}

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
inline Vec3 operator*(Vec3 a, double s) { return {a.x * s, a.y * s, a.z * s}; }
inline Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
inline double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double norm(Vec3 a) { return std::sqrt(dot(a, a)); }

inline Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The direction of `a`; straight up if it has none.
inline Vec3 normalized(Vec3 a) {
  const double length = norm(a);
  return length > 0 ? a * (1 / length) : Vec3{0, 0, 1};
}

/// Right-handed unit axes.
struct Basis {
  Vec3 u, v, w;

  /// `w` along the given direction, with `u` level and `v` upwards where that is defined.
  static Basis around(Vec3 direction) {
    const Vec3 w = normalized(direction);
    const Vec3 u = normalized(cross(std::abs(w.z) < 0.999 ? Vec3{0, 0, 1} : Vec3{0, 1, 0}, w));
    return {u, cross(w, u), w};
  }
  [[nodiscard]] Vec3 to_local(Vec3 a) const { return {dot(a, u), dot(a, v), dot(a, w)}; }
  [[nodiscard]] Vec3 to_world(Vec3 a) const { return u * a.x + v * a.y + w * a.z; }
};

struct Bounds {
  static constexpr double kFar = std::numeric_limits<double>::infinity();
  Vec3 low{kFar, kFar, kFar};
  Vec3 high{-kFar, -kFar, -kFar};

  void add(Vec3 p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }
  [[nodiscard]] Vec3 center() const { return (low + high) * 0.5; }
  [[nodiscard]] Vec3 size() const { return high - low; }
};

/// A rotation, of unit length.
struct Quaternion {
  double w = 1;
  Vec3 xyz;
};

/// Normalises {w, x, y, z}; nothing if that has no direction.
inline std::optional<Quaternion> unit_quaternion(const double* wxyz) {
  const double length = std::hypot(wxyz[0], std::hypot(wxyz[1], wxyz[2], wxyz[3]));
  if (!std::isnormal(length)) return std::nullopt;
  return Quaternion{wxyz[0] / length, load_vec3(wxyz + 1) * (1 / length)};
}

inline Vec3 rotate(const Quaternion& q, Vec3 a) { return a + cross(q.xyz, cross(q.xyz, a) + a * q.w) * 2; }

/// `b`, and then `a`.
inline Quaternion operator*(const Quaternion& a, const Quaternion& b) {
  return {a.w * b.w - dot(a.xyz, b.xyz), b.xyz * a.w + a.xyz * b.w + cross(a.xyz, b.xyz)};
}

inline Quaternion turn_about(Vec3 unit_axis, double angle) {
  return {std::cos(angle / 2), unit_axis * std::sin(angle / 2)};
}

/// Turns from `a` towards `b` the shorter way, at constant speed.
inline Quaternion slerp(const Quaternion& a, const Quaternion& b, double share) {
  const double cosine = a.w * b.w + dot(a.xyz, b.xyz);
  const double angle = std::acos(std::min(std::abs(cosine), 1.0));
  const auto weight = [&](double part) {
    return angle > 0 ? std::sin(part * angle) / std::sin(angle) : part;
  };
  const double of_a = weight(1 - share);
  const double of_b = std::copysign(weight(share), cosine);
  return {a.w * of_a + b.w * of_b, a.xyz * of_a + b.xyz * of_b};
}

struct Pose {
  Vec3 position;
  Quaternion orientation;

  [[nodiscard]] Vec3 to_world(Vec3 point) const { return position + rotate(orientation, point); }
};

}  // namespace muslin::tools
