#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tools/common/geometry.h"

namespace muslin::tools {

/// Force [N], then torque about the body's origin [N m].
using Wrench = std::array<double, 6>;

/// The state of a scene at one time, with cloths and bodies in the scene's order.
struct Frame {
  double time = 0;               ///< [s]
  std::vector<float> positions;  ///< xyz of each vertex [m]
  std::vector<Pose> poses;
  std::vector<Wrench> wrenches;        ///< Means since the frame before.
  std::vector<Wrench> shape_wrenches;  ///< Likewise, for the shapes of one body after another.
  std::vector<int32_t> held;  ///< For each vertex, the index of its gripper or -1. Empty without grippers.
};

}  // namespace muslin::tools
