// Picks the length of a substep and the sweeps in it.
#pragma once

#include <muslin/muslin.h>

#include <vector>

#include "src/model/materials.h"

namespace muslin {

struct Schedule {
  double substep = 0;  ///< The longest [s].
  int sweeps = 0;
  bool converges = true;  ///< False if the caller's fixed values leave the cloth unsolved.
};

/// The cheapest schedule within the caller's settings that leaves little of the first guess's error.
Schedule choose_schedule(const muslin_world_def& settings, const Materials& materials);

/// The time scale that sets the stiffness of contacts [s].
double contact_time(const Schedule& schedule);

}  // namespace muslin
