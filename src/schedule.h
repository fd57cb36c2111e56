// Picks the solver, the length of a substep and the iterations in it.
#pragma once

#include <muslin/muslin.h>

#include "src/scene.h"
#include "src/spring_settings.h"

namespace muslin {

struct Schedule {
  Method method = Method::kVbd;
  double substep = 0;  ///< The longest [s].
  int iterations = 0;  ///< As in Command, like the next two.
  int linear_iterations = 0;
  double tolerance = 0;
  int coarse_levels = 0;
  double cushion_time = 0, stop_time = 0, recovery = 0;  ///< See ContactTimes.
  /// False if the caller's fixed values leave the cloth unsolved, or may be too long a substep for its
  /// springs.
  bool converges = true;
  SpringSettings springs{};
  bool may_sleep = true;

  /// Takes the members that only repeat a setting.
  void adopt(const muslin_world_def& settings);

  [[nodiscard]] muslin_solver solver() const { return MUSLIN_SOLVER_VBD + static_cast<int>(method); }
};

/// These throw if a value is out of range.
void check_settings(const muslin_world_def& settings);
void check_schedule(const Schedule& schedule);

/// The cheapest schedule within the caller's settings that leaves little of the first guess's error.
/// It does not depend on the backend, so that all give the same bits.
Schedule choose_schedule(const muslin_world_def& settings, const Scene& scene);

/// How many equal substeps, none longer than `substep`, a step takes. Throws if they are absurdly many.
int count_substeps(double seconds, double substep);

}  // namespace muslin
