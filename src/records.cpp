#include "src/records.h"

#include <bit>

#include "kernels/exchange.h"

namespace muslin {

static_assert(scalar::kFurthestPose == kLargestValue);

Pose checked_pose(const muslin_pose& pose) {
  checked_vector("position", pose.position);
  auto plain = std::bit_cast<WorldPose>(pose);
  if (!scalar::normalise(plain)) reject("orientation must be a finite quaternion that is not zero");
  return pose_of(plain);
}

}  // namespace muslin
