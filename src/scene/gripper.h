// A gripper as the host keeps it. What it holds is in Cloth::pins.
#pragma once

#include <array>
#include <tuple>
#include <vector>

#include "src/geometry/checks.h"

namespace muslin {

inline constexpr uint32_t kMaxIntervals = 12;

struct ClothVertex {
  muslin_cloth_id cloth;
  uint32_t vertex;

  bool operator==(const ClothVertex&) const = default;
  bool operator<(const ClothVertex& other) const {
    return std::tie(cloth, vertex) < std::tie(other.cloth, other.vertex);
  }
};

/// How a closed gripper holds, as the next step starts. The kernels' Grip explains the members.
struct Hold {
  float stiffness = 0, max_force = 0;
  float interval = 0, wait = 0;
  int intervals_left = 0;
  Eigen::Vector3f pull = Eigen::Vector3f::Zero();
};

struct Gripper {
  /// Throws if the definition's numbers are wrong.
  Gripper(muslin_gripper_id gripper_id, const muslin_gripper_def& definition);

  [[nodiscard]] bool holds() const {
    return state == MUSLIN_GRIPPER_CLOSED || state == MUSLIN_GRIPPER_SOFTENING;
  }
  /// How it holds when it has just closed.
  [[nodiscard]] Hold first_hold() const;
  void close();
  void start_softening(double interval, int intervals);

  muslin_gripper_id id;
  muslin_gripper_def def;
  muslin_gripper_state state = MUSLIN_GRIPPER_OPEN;
  Hold hold;
  std::vector<ClothVertex> spared;  ///< By its pad: what it holds, and what has yet to come clear.
  std::array<double, 6> wrench{};
};

}  // namespace muslin
