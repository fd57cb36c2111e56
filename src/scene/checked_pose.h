#pragma once

#include <muslin/muslin.h>

#include "src/geometry/checks.h"

namespace muslin {

/// Throws if the pose is wrong. The arithmetic is that of `normalise` in kernels/step/exchange.h, so that a
/// pose has the same bits whether it comes from a call or from an exchange.
inline Pose checked_pose(const muslin_pose& pose) {
  const Vector3 position = checked_vector("position", pose.position);
  const auto& [w, x, y, z] = pose.orientation;
  const double squares = w * w + x * x + y * y + z * z;
  if (!(squares > 1e-300 && squares < 1e300))
    reject("orientation must be a finite quaternion that is not zero");
  const double length = std::sqrt(squares);
  return {position, Quaternion(w / length, x / length, y / length, z / length)};
}

}  // namespace muslin
