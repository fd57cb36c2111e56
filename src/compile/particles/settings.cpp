#include "src/compile/particles/settings.h"

namespace muslin {

SpringSettings::SpringSettings(const muslin_world_def& settings)
    : integrator(static_cast<Integrator>(settings.integrator)),
      energy_cap(settings.energy_cap),
      marble_radius(settings.marble_radius),
      velocity_kept(settings.velocity_kept == 0 ? 1 : settings.velocity_kept),
      cheap_contact(settings.contact_model == MUSLIN_CONTACT_CHEAP &&
                    settings.solver >= MUSLIN_SOLVER_SPRINGS) {
  static_assert(static_cast<int>(Integrator::kEuler) == MUSLIN_INTEGRATOR_EULER &&
                static_cast<int>(Integrator::kRungeKutta) == MUSLIN_INTEGRATOR_RK4);
  require_range("integrator", settings.integrator, MUSLIN_INTEGRATOR_VERLET, MUSLIN_INTEGRATOR_RK4);
  require_range("contact_model", settings.contact_model, MUSLIN_CONTACT_FULL, MUSLIN_CONTACT_CHEAP);
  if (energy_cap != 0) require_range("energy_cap", energy_cap, 1e-15, kLargestValue);
  if (marble_radius != 0) require_range("marble_radius", marble_radius, 1e-6, 1);
  require_range("velocity_kept", velocity_kept, 0, 1);

  const std::array names = {"structural_springs", "shear_springs", "bending_springs"};
  const std::array switches = {settings.structural_springs, settings.shear_springs, settings.bending_springs};
  for (int kind = 0; kind < kSpringKindCount; ++kind) {
    require_range(names[kind], switches[kind], MUSLIN_SWITCH_AUTO, MUSLIN_SWITCH_OFF);
    const bool usual = kind != kBendingSpring || settings.solver != MUSLIN_SOLVER_POSITION_VERLET;
    on[kind] = switches[kind] == MUSLIN_SWITCH_AUTO ? usual : switches[kind] == MUSLIN_SWITCH_ON;
    stiffness[kind] = settings.spring_stiffness[kind];
    require_range("spring_stiffness", stiffness[kind], 0, 1e8);
  }
}

}  // namespace muslin
