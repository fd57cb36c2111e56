#pragma once

#include <cstdint>
#include <vector>

#include "src/geometry/algebra.h"
#include "src/io/play/topology.h"

namespace muslin::io {

/// A wrench is a force [N], and then a torque about the body's origin [N m].
inline constexpr size_t kWrenchSize = 6;

/// The state of a scene at one time, with cloths and bodies in the scene's order.
struct Frame {
  double time = 0;               ///< [s]
  std::vector<float> positions;  ///< xyz of each vertex [m]: the cloths' own, then any that tearing added.
  std::vector<Pose> poses;
  std::vector<double> wrenches;        ///< Means since the frame before.
  std::vector<double> shape_wrenches;  ///< Likewise, for the shapes of one body after another.
  std::vector<int32_t> held;  ///< For each vertex, the index of its gripper or -1. Empty without grippers.
  /// With `positions`, the whole mesh. Frames that follow each other share one until something tears.
  std::shared_ptr<const Topology> topology{};
  /// For each of the cloths' own vertices, with those torn from it, the sizes of its contacts' forces added
  /// up [N].
  std::vector<float> contact_forces{};
};

}  // namespace muslin::io
