// What the caller asks of the mass-spring solver and of position Verlet.
#pragma once

#include <array>

#include "src/records.h"

namespace muslin {

enum SpringKind : int { kStructural, kShear, kBendingSpring, kSpringKindCount };

struct SpringSettings {
  SpringSettings() = default;
  /// Throws if a value is out of range.
  explicit SpringSettings(const muslin_world_def& settings);

  Integrator integrator = Integrator::kVerlet;
  std::array<bool, kSpringKindCount> on{};
  std::array<double, kSpringKindCount> stiffness{};  ///< Each 0 has the meaning that the header gives it.
  double energy_cap = 0;
  double marble_radius = 0;
  double velocity_kept = 1;
  bool cheap_contact = false;
};

}  // namespace muslin
