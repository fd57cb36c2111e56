// Conversions between the host's geometry and the kernels' records.
#pragma once

#include "kernels/data/bodies.h"
#include "src/geometry/checks.h"

namespace muslin {

/// GCC 12's vectoriser drops the rounding from a conversion to float and back, unless the float is volatile.
inline Vec3<float> narrow(const Vector3& v) {
  const volatile float parts[3] = {static_cast<float>(v.x()), static_cast<float>(v.y()),
                                   static_cast<float>(v.z())};
  return {parts[0], parts[1], parts[2]};
}

inline Vector3 widen(const Vec3<float>& v) { return {v.x, v.y, v.z}; }

inline Float3 float3(const Vector3& v) { return {narrow(v), 0}; }

inline WorldPose record(const Pose& pose) {
  const Vector3& p = pose.position;
  const Quaternion& q = pose.orientation;
  return {{p.x(), p.y(), p.z()}, {q.w(), q.x(), q.y(), q.z()}};
}

inline Pose pose_of(const WorldPose& pose) {
  const auto& q = pose.orientation;
  return {Vector3(pose.position), Quaternion(q[0], q[1], q[2], q[3])};
}

inline std::array<double, 6> wrench_of(const FixedWrench& fixed) {
  std::array<double, 6> wrench{};
  for (int k = 0; k < 6; ++k) wrench[k] = static_cast<double>(fixed.value[k]) * kFixedUnit;
  return wrench;
}

}  // namespace muslin
