// Vectors, boxes and poses on the host: Eigen's, in double. Eigen leaves a new vector or quaternion unset.
#pragma once

#include <Eigen/Geometry>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

namespace muslin {

using Vector2 = Eigen::Vector2d;
using Vector3 = Eigen::Vector3d;
using Quaternion = Eigen::Quaterniond;
using Bounds = Eigen::AlignedBox3d;

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <class Real>
Vector3 load_vector(const Real* xyz) {
  return Eigen::Vector3<Real>::Map(xyz).template cast<double>();
}

inline double cross(const Vector2& a, const Vector2& b) { return a.x() * b.y() - a.y() * b.x(); }

/// The unit vector along `a`; +Z if `a` is zero.
inline Vector3 direction_of(const Vector3& a) {
  const double length = a.norm();
  return length > 0 ? Vector3(a * (1 / length)) : Vector3::UnitZ();
}

inline Vector3 no_longer_than(const Vector3& v, double limit) {
  return v.norm() > limit ? Vector3(v * (limit / v.norm())) : v;
}

inline Bounds grown(const Bounds& box, double margin) {
  return {box.min() - Vector3::Constant(margin), box.max() + Vector3::Constant(margin)};
}

/// Right-handed unit axes.
struct Basis {
  Vector3 u = Vector3::UnitX(), v = Vector3::UnitY(), w = Vector3::UnitZ();

  /// `w` along the given direction, with `u` level and `v` upwards where that is defined.
  static Basis around(const Vector3& direction) {
    const Vector3 w = direction_of(direction);
    const Vector3 u = direction_of(Vector3::Unit(std::abs(w.z()) < 0.999 ? 2 : 1).cross(w));
    return {u, w.cross(u), w};
  }
  [[nodiscard]] Vector3 to_local(const Vector3& a) const { return {a.dot(u), a.dot(v), a.dot(w)}; }
  [[nodiscard]] Vector3 to_world(const Vector3& a) const { return u * a.x() + v * a.y() + w * a.z(); }
};

struct Pose {
  Vector3 position = Vector3::Zero();
  Quaternion orientation = Quaternion::Identity();

  Pose() = default;
  Pose(Vector3 at, Quaternion rotation) : position(std::move(at)), orientation(std::move(rotation)) {}

  [[nodiscard]] Vector3 to_world(const Vector3& local) const { return position + orientation * local; }
  [[nodiscard]] Vector3 to_local(const Vector3& world) const {
    return orientation.conjugate() * (world - position);
  }
};

inline Quaternion rotation_about(const Vector3& unit_axis, double angle) {
  return Quaternion(Eigen::AngleAxisd(angle, unit_axis));
}

// Scripted motions and placements are computed with the functions below. Eigen has their like, but
// rounds differently, and the solver amplifies a last bit until a scene's results change.

/// Normalises {w, x, y, z}; nothing if that has no direction.
std::optional<Quaternion> unit_quaternion(const double* wxyz);

Vector3 rotate(const Quaternion& q, const Vector3& a);

inline Vector3 transform(const Pose& pose, const Vector3& point) {
  return pose.position + rotate(pose.orientation, point);
}

/// The rotation `b` followed by `a`.
Quaternion compose(const Quaternion& a, const Quaternion& b);

/// Rotates from `a` towards `b` the shorter way, at constant speed.
Quaternion slerp(const Quaternion& a, const Quaternion& b, double fraction);

}  // namespace muslin
