#include "src/runtime/diagnostics.h"

namespace muslin {
namespace {

/// Trouble that comes back after this long is told again [s], until there are this many warnings.
constexpr double kQuietTime = 1;
constexpr size_t kMaxRepeatedWarnings = 1000;

/// Twice gravity [m/s^2].
constexpr double kResidualWorthAWarning = 20;

constexpr std::array<const char*, kTroubleCount> kTroubleTexts = {
    "a pin or a gripper would have pulled cloth through something; it lags until it has room",
    "cloth is squeezed between bodies with no room left; it stays between them until they part",
    "cloth was stopped, or moved as one, for a substep to keep it from crossing",
    "the corrective step could not bring every spring within its energy cap or strain limit",
    "the cheap contact found no room for a vertex, which overlaps a body or another marble",
    "a substep did not converge and could not be shortened further; contact was softened for it"};

}  // namespace

void Diagnostics::count(const DeviceState& device, const Control& before) {
  const Control& now = device.control();
  totals.solver = device.schedule().solver();
  const auto [structural, shear, bending] = device.constants().spring_counts;
  totals.structural_spring_count = structural;
  totals.shear_spring_count = shear;
  totals.bending_spring_count = bending;
  totals.search_count += now.broad_phases - before.broad_phases;
  totals.pair_count = now.progress.pair_count;
  totals.iterations = now.progress.last_iterations;
  totals.iteration_count += now.iterations - before.iterations;
  totals.linear_iteration_count += now.linear_iterations - before.linear_iterations;
  for (int stage = 0; stage < kStageCount; ++stage)
    stage_nanoseconds[stage] += now.stage_nanoseconds[stage] - before.stage_nanoseconds[stage];
}

void Diagnostics::report_troubles(DeviceState& device, const Scene& scene) {
  const Schedule& schedule = device.schedule();
  const bool took_more =
      schedule.is_membrane && totals.iterations > static_cast<uint32_t>(schedule.iterations);
  // The sweeps of VBD are judged by the error that they leave in smooth motion, which a residual hardly
  // shows.
  const bool too_few =
      schedule.method == Method::kVbd
          ? !schedule.converges
          : schedule.iterations > 0 && (totals.residual > kResidualWorthAWarning || took_more);
  if (too_few && !last_seen[kUnconverged]) {
    warn_once(kUnconverged,
              text(schedule.iterations, " iterations in substeps of ", schedule.substep,
                   " s are too few for this fabric and mesh: the cloth will move as if heavier. "
                   "Shorten the substep, or leave both to the library"));
  }
  for (const Body& body : scene.bodies) {
    if (!body.dynamics || body.dynamics->least_mass <= body.dynamics->mass) continue;
    warn_once(kTooLight, text("at ", totals.time, " s, body ", body.id,
                              " is too light for the cloth that it holds, and responds as if it had ",
                              body.dynamics->least_mass, " kg; its weight stays the same"));
  }
  for (int trouble = 0; trouble < kTroubleCount; ++trouble) {
    const auto mark = static_cast<int>(device.control().troubles[trouble]);
    if (mark == 0) continue;
    warn_once(trouble, text("at ", totals.time, " s near ", place_text(device.read_position(mark - 1)), ", ",
                            kTroubleTexts[trouble]));
  }
  device.forget_troubles();
}

void Diagnostics::warn(std::string message) {
  if (repeated_warnings == kMaxRepeatedWarnings) return;
  if (++repeated_warnings == kMaxRepeatedWarnings)
    message += "; from here on, warnings that repeat are left out";
  warnings.push_back(std::move(message));
}

void Diagnostics::warn_once(int topic, const std::string& message) {
  std::optional<double>& last = last_seen[topic];
  if (!last) warnings.push_back(message);
  if (last && totals.time - *last > kQuietTime) warn(message);
  last = totals.time;
}

}  // namespace muslin
