#include "src/compile/particles/schedule.h"

#include "src/compile/particles/rest_springs.h"

namespace muslin {
namespace {

constexpr double kPositionVerletSubstep = 1.0 / 600;
constexpr int kPositionVerletPasses = 14;

double rounded_down_to_two_digits(double value) {
  const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
  return std::floor(value / unit) * unit;
}

}  // namespace

Schedule plan_particles(const muslin_world_def& settings, const Scene& scene) {
  const ScheduleLimits limits(settings, scene);
  const SpringSettings springs(settings);
  Schedule plan{Method::kSprings, settings.fixed_substep};
  if (settings.solver == MUSLIN_SOLVER_POSITION_VERLET) {
    plan.method = Method::kPositionVerlet;
    plan.iterations = settings.iterations > 0 ? static_cast<int>(settings.iterations) : kPositionVerletPasses;
    if (plan.substep == 0) plan.substep = std::min(kPositionVerletSubstep, limits.max_substep_for_turns);
  } else {
    const double stable = std::max(stable_spring_substep(scene.cloths, springs), kMinSubstep);
    if (plan.substep == 0)
      plan.substep = std::min({stable, kMaxSubstepForFrozenContact, limits.max_substep_for_turns});
    plan.converges = plan.substep <= stable;
  }
  plan.penalty_time = springs.cheap_contact ? plan.substep : std::max(plan.substep, kMinPenaltyTime);
  plan.multiplier_time = plan.substep;
  plan.baumgarte = limits.baumgarte;
  return plan;
}

void describe_particles(Schedule& schedule) {
  const SpringSettings springs(schedule.settings);
  schedule.is_membrane = false;
  schedule.is_explicit = schedule.method == Method::kSprings;
  schedule.is_inextensible = schedule.method == Method::kPositionVerlet;
  schedule.has_point_contact = springs.cheap_contact;
  schedule.velocity_kept = springs.velocity_kept;
}

std::string explain_unstable_springs(const Schedule& schedule, const Scene& scene, double time,
                                     double substep) {
  const SpringSettings springs(schedule.settings);
  return text("the springs blew up at ", time, " s: substeps of ", substep,
              " s are too long for their stiffness and damping. Try a fixed_substep of ",
              rounded_down_to_two_digits(stable_spring_substep(scene.cloths, springs)), " s, or ",
              springs.energy_cap > 0 ? "a lower" : "an", " energy_cap");
}

}  // namespace muslin
