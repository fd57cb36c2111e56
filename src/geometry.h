// Host-side geometry types, and their checked conversion from the C interface.
#pragma once

#include <Eigen/Geometry>
#include <string>

#include "kernels/buffers.h"
#include "src/error.h"

namespace muslin {

using Vector2 = Eigen::Vector2d;
using Vector3 = Eigen::Vector3d;
using Quaternion = Eigen::Quaterniond;

/// No coordinate, length or speed may be larger. It keeps their products finite in float.
inline constexpr double kLargestValue = 1e6;

struct Pose {
  Vector3 position = Vector3::Zero();
  Quaternion orientation = Quaternion::Identity();

  [[nodiscard]] Vector3 to_world(const Vector3& local) const { return position + orientation * local; }
  [[nodiscard]] Vector3 to_local(const Vector3& world) const {
    return orientation.conjugate() * (world - position);
  }
};

inline Vector3 checked_vector(const std::string& name, const double (&v)[3]) {
  for (const double part : v) require_range(name, part, -kLargestValue, kLargestValue);
  return {v[0], v[1], v[2]};
}

inline Quaternion checked_orientation(const std::string& name, const double (&q)[4]) {
  const Quaternion turn(q[0], q[1], q[2], q[3]);
  if (!std::isnormal(turn.squaredNorm())) reject(name, " must be a finite quaternion that is not zero");
  return turn.normalized();
}

inline Pose checked_pose(const muslin_pose& pose) {
  return {checked_vector("position", pose.position), checked_orientation("orientation", pose.orientation)};
}

inline Float4 record(const Vector3& v, double w = 0) {
  return {static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z()),
          static_cast<float>(w)};
}

inline Vector3 xyz(const Float4& v) { return {v.x, v.y, v.z}; }

}  // namespace muslin
