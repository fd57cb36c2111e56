// What a body with mass has besides a prescribed one's.
#pragma once

#include <muslin/muslin.h>

#include <array>
#include <optional>

#include "src/geometry/checks.h"

namespace muslin {

/// Along, or about, the three axes of the commanded pose.
struct Drive {
  static constexpr float kNoLimit = 1e30F;

  Eigen::Vector3f stiffness = Eigen::Vector3f::Zero();
  Eigen::Vector3f damping = Eigen::Vector3f::Zero();
  Eigen::Vector3f limit = Eigen::Vector3f::Zero();
};

struct Dynamics {
  /// Throws if the definition is wrong.
  explicit Dynamics(const muslin_body_def& def);

  /// Throws if it is wrong.
  void set_drive(const muslin_drive& given);

  double mass;
  double gravity_scale;
  Vector3 centre;
  std::optional<Eigen::Matrix3d> inertia;  ///< Without it, that of the shapes.
  std::array<Drive, 2> drive;              ///< Linear, then angular.
  /// The least that keeps it stable against the cloth that it holds. See src/compile/held_cloth.h.
  double least_mass = 0;
  Eigen::Matrix3d least_inertia = Eigen::Matrix3d::Zero();
};

}  // namespace muslin
