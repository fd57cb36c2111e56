// Unless the solver has the bodies among its unknowns, the cloth that a body with mass holds pulls back one
// substep late. That is stable only while the body has more inertia than the cloth that it drags along within
// a substep, so one that has less is lent the difference.
#pragma once

#include "src/compile/schedule.h"

namespace muslin {

/// Sets Dynamics::least_mass and least_inertia of every body with mass.
void weigh_held_cloth(Scene& scene, const Schedule& schedule);

}  // namespace muslin
