// What the caller asks of the mass-spring solver and of position Verlet.
#pragma once

#include <muslin/muslin.h>

#include <array>

#include "kernels/solvers/particles/data.h"
#include "src/geometry/checks.h"

namespace muslin {

enum SpringKind : int { kStructural, kShear, kBendingSpring, kSpringKindCount };

struct SpringSettings {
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
