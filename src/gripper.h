// A gripper as the host keeps it. What it holds is in Cloth::pins.
#pragma once

#include <array>
#include <tuple>
#include <vector>

#include "src/records.h"

namespace muslin {

inline constexpr uint32_t kMostIntervals = 12;

struct ClothVertex {
  muslin_cloth_id cloth;
  uint32_t vertex;

  bool operator==(const ClothVertex&) const = default;
  bool operator<(const ClothVertex& other) const {
    return std::tie(cloth, vertex) < std::tie(other.cloth, other.vertex);
  }
};

struct Gripper {
  /// Throws if the definition's numbers are wrong.
  Gripper(muslin_gripper_id gripper_id, const muslin_gripper_def& definition);

  [[nodiscard]] bool holds() const {
    return state == MUSLIN_GRIPPER_CLOSED || state == MUSLIN_GRIPPER_SOFTENING;
  }
  void close();
  void start_softening(double interval, int intervals);
  /// Takes over what a step has made of `grip`. Returns true if the gripper let go in it.
  bool update(const Grip& after);

  muslin_gripper_id id;
  muslin_gripper_def def;
  muslin_gripper_state state = MUSLIN_GRIPPER_OPEN;
  Grip grip{};                      ///< As the next step starts with it.
  std::vector<ClothVertex> spared;  ///< By its pad: what it holds, and what has yet to come clear.
  std::array<double, 6> wrench{};
};

}  // namespace muslin
