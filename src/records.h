// Conversions between the host's geometry and the kernels' records.
#pragma once

#include "kernels/buffers.h"
#include "src/geometry/checks.h"

namespace muslin {

inline Float4 record(const Vector3& v, double w = 0) {
  return {static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z()),
          static_cast<float>(w)};
}

inline Vector3 xyz(const Float4& v) { return {v.x, v.y, v.z}; }

inline WorldPose record(const Pose& pose) {
  const Vector3& p = pose.position;
  const Quaternion& q = pose.orientation;
  return {{p.x(), p.y(), p.z()}, {q.w(), q.x(), q.y(), q.z()}};
}

inline Pose pose_of(const WorldPose& pose) {
  const auto& q = pose.orientation;
  return {Vector3(pose.position), Quaternion(q[0], q[1], q[2], q[3])};
}

/// The pose has the bits that the kernels would give it from an exchange.
Pose checked_pose(const muslin_pose& pose);

}  // namespace muslin
