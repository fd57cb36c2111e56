// The schedules of the mass-spring solver and of position Verlet.
#pragma once

#include <string>

#include "src/compile/schedule.h"

namespace muslin {

Schedule plan_particles(const muslin_world_def& settings, const Scene& scene);

/// Sets what follows from the schedule's method and settings.
void describe_particles(Schedule& schedule);

/// What to tell the caller when substeps of this length, which the caller fixed, have blown up.
std::string explain_unstable_springs(const Schedule& schedule, const Scene& scene, double time,
                                     double substep);

}  // namespace muslin
