#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "src/geometry/algebra.h"
#include "tools/run/topology.h"

namespace muslin::tools {

/// Force [N], then torque about the body's origin [N m].
using Wrench = std::array<double, 6>;

/// The state of a scene at one time, with cloths and bodies in the scene's order.
struct Frame {
  double time = 0;               ///< [s]
  std::vector<float> positions;  ///< xyz of each vertex [m]: the cloths' own, then any that tearing added.
  std::vector<Pose> poses;
  std::vector<Wrench> wrenches;        ///< Means since the frame before.
  std::vector<Wrench> shape_wrenches;  ///< Likewise, for the shapes of one body after another.
  std::vector<int32_t> held;  ///< For each vertex, the index of its gripper or -1. Empty without grippers.
  /// With `positions`, the whole mesh. Frames that follow each other share one until something tears.
  std::shared_ptr<const Topology> topology{};
  /// For each of the cloths' own vertices, with those torn from it, the sizes of its contacts' forces added
  /// up [N].
  std::vector<float> contact_forces{};
};

}  // namespace muslin::tools
