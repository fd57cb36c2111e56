#include "src/compile/command.h"

#include <algorithm>

#include "src/compile/records.h"
#include "src/scene/wind.h"

namespace muslin {
namespace {

static_assert(kGustWaveCount == kGustCount);

void plan_air(Air& air, const muslin_environment& environment, const Vector3& origin, double epoch) {
  air.wind = narrow(Vector3(environment.wind));
  air.density = static_cast<float>(environment.air_density);
  air.drag = static_cast<float>(environment.air_density * environment.drag_coefficient / 2);
  air.lift = static_cast<float>(environment.air_density * environment.lift_coefficient / 2);
  air.skin_drag = static_cast<float>(environment.air_density * environment.skin_drag_coefficient / 2);
  air.damping = static_cast<float>(environment.air_damping);
  air.gust_count = 0;
  for (const GustWave& gust : gust_waves(environment)) {
    const double phase = gust.phase + gust.wave.dot(origin) + gust.rate * epoch;
    air.gusts[air.gust_count++] = {narrow(gust.wave), narrow(gust.velocity), gust.rate,
                                   phase - std::floor(phase), static_cast<float>(gust.rate)};
  }
}

}  // namespace

bool is_weighed(const muslin_world_def& settings, const Scene& scene, const Gripper& gripper) {
  return settings.solver >= MUSLIN_SOLVER_SPRINGS &&
         scene.bodies[scene.holder_index(gripper.def.body)].dynamics;
}

void plan_command(Command& command, const Schedule& schedule, const Scene& scene, const Vector3& origin,
                  double epoch) {
  command.max_substep = schedule.substep;
  command.projective_substep =
      schedule.settings.fixed_substep > 0 ? 0 : static_cast<float>(schedule.projective_substep);
  command.longest_substep = static_cast<float>(schedule.longest_substep);
  command.velocity_log_rate = std::log(schedule.velocity_kept);
  command.sweeps = schedule.is_coloured() ? schedule.iterations : 0;
  command.iterations = schedule.iterations - command.sweeps;
  command.linear_iterations = schedule.linear_iterations;
  command.tolerance = static_cast<float>(schedule.tolerance);
  command.gravity = narrow(Vector3(scene.environment.gravity));

  Air& air = command.air;
  plan_air(air, scene.environment, origin, epoch);
  const bool drag_needs_triangles = air.gust_count > 0 || air.is_given || !schedule.is_membrane;
  air.on_triangles = air.lift > 0 || air.skin_drag > 0 || (air.drag > 0 && drag_needs_triangles);
  command.takes_gripper_orders = scene.grippers.size() <= kMaxOrderedGrippers &&
                                 std::ranges::none_of(scene.grippers, [&](const Gripper& one) {
                                   return one.def.spacing > 0 || is_weighed(schedule.settings, scene, one);
                                 });
  command.is_implicit = schedule.is_membrane;
  command.may_sleep = schedule.settings.sleep != MUSLIN_SWITCH_OFF && air.gust_count == 0;
}

}  // namespace muslin
