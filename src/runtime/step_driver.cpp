#include "src/runtime/step_driver.h"

#include <bit>
#include <utility>

#include "kernels/host.h"
#include "src/compile/command.h"
#include "src/compile/holders.h"
#include "src/compile/records.h"
#include "src/runtime/exchange_checks.h"
#include "src/scene/grasp.h"

namespace muslin {
namespace {

/// A step that fails goes on in substeps of half the length, at most this many times.
constexpr int kMaxRetries = 4;

const StepTiming& last_timing(const Control& control) { return control.timings[control.progress.steps % 2]; }

const StepTiming& present_timing(const Control& control) {
  return control.timings[(control.progress.steps + 1) % 2];
}

}  // namespace

void StepDriver::step_on_host(double seconds) {
  instance_.leave_backend();
  for (Body& body : scene_.bodies) {
    body.wrench = {};
    for (Shape& shape : body.shapes) shape.wrench = {};
  }
  for (Gripper& gripper : scene_.grippers) {
    gripper.wrench = {};
    if (gripper.state == MUSLIN_GRIPPER_SOFTENING) gripper.state = MUSLIN_GRIPPER_OPEN;
  }
  totals_.time += seconds;
  advance_bodies(seconds, 1);
}

// ---- Targets ----

void StepDriver::write_targets(WorldPose* row) const {
  for (const Body& body : scene_.bodies) *row++ = record(body.target);
}

void StepDriver::write_later_targets(WorldPose* row) const {
  for (const Body& body : scene_.bodies)
    *row++ = body.later_target ? record(*body.later_target) : WorldPose{};
}

void StepDriver::forget_later_targets() {
  for (Body& body : scene_.bodies) body.later_target.reset();
}

void StepDriver::adopt_later_targets() noexcept {
  for (Body& body : scene_.bodies)
    body.target = std::exchange(body.later_target, std::nullopt).value_or(body.target);
}

// ---- Catching up ----

void StepDriver::reset(bool backend_has_copied) {
  std::map<muslin_body_id, std::optional<Pose>> later;
  for (const Body& body : scene_.bodies) later[body.id] = body.later_target;
  instance_.copy_from(*model, backend_has_copied);
  for (Body& body : scene_.bodies) body.later_target = later[body.id];
  if (!backend_has_copied) instance_.follow_overlaps();
}

void StepDriver::open_turn(const Backlog& backlog, bool has_started) {
  if (turn_.open) return;
  if (turn_.step == backlog.count) {
    throw Error(
        MUSLIN_SIMULATION_FAILED,
        text("the world stalled for ", backlog.pending, " replays of a graph with no wait, and only the ",
             "first ", backlog.count, " could be made up for: wait at least that often"));
  }
  const auto [seconds, orders] = backlog.entry(turn_.step);
  if (orders.resets && !has_started) reset(false);
  if (orders.has_grippers) check_gripper_orders(instance_, orders.gripper_count);
  const WorldPose* targets = backlog.targets(turn_.step);
  for (size_t body = 0; body < scene_.bodies.size(); ++body) {
    if (targets[body].position[0] > kLargestValue) {
      reject("the exchange's pose for body ", scene_.bodies[body].id, " at ", totals_.time,
             " s is missing, is not finite, is out of range, or has a quaternion of zero");
    }
  }
  for (Body& body : scene_.bodies) {
    if (host::is_given(*targets)) body.target = pose_of(*targets);
    ++targets;
  }
  turn_ = {turn_.step, true, false, seconds, 0, 0, orders};
  if (has_started) turn_.substeps = count_substeps(seconds, schedule().substep);
}

/// The backend has kept the clock, and the last step's poses.
void StepDriver::account_finished_steps(const Control& before) {
  const StepTiming& last = last_timing(control());
  totals_.time = last.end_time;
  totals_.substep = last.seconds / last.substeps;
  totals_.substep_count += last.end_substep - last_timing(before).end_substep;
  const TargetHistory* history = instance_.device().summary().targets.data;
  const long long steps = control().progress.steps;
  for (Body& body : scene_.bodies) {
    body.command = pose_of(history->after_step[(steps + 2) % 3]);
    body.target = pose_of(history->after_step[steps % 3]);
    ++history;
  }
  advance_bodies(last.seconds, 1);
  if (turn_.open) turn_ = {turn_.step + 1};
}

/// Ends a step at its last good substep.
void StepDriver::abandon_attempt() {
  turn_.substeps = present_timing(control()).substeps;  // the kernels may have halved them
  const double fraction = static_cast<double>(control().progress.substep) / turn_.substeps;
  totals_.time += turn_.seconds * fraction;
  totals_.substep = turn_.seconds / turn_.substeps;
  totals_.substep_count += std::lround(fraction * turn_.substeps);
  advance_bodies(turn_.seconds, fraction);
  read_holders();
  instance_.mark(Stale::kLayout);  // only positions and velocities can be trusted
  turn_.seconds *= 1 - fraction;
  turn_.stopped = false;
}

void StepDriver::plan_attempt() {
  instance_.prepare(turn_.seconds);
  turn_.substeps = count_substeps(turn_.seconds, schedule().substep) << turn_.halvings;
}

void StepDriver::retry() {
  abandon_attempt();
  refuse_if_unstable(schedule(), scene_, totals_.time, totals_.substep);
  const std::string trouble =
      text("the substep at ", totals_.time, " s moved the cloth or a body absurdly far");
  if (turn_.halvings == kMaxRetries) {
    throw Error(MUSLIN_SIMULATION_FAILED, text(trouble, ", even at 1/", 1 << turn_.halvings,
                                               " of its length; look for a jump in a pose or a wrong unit"));
  }
  instance_.diagnostics.warn_once(kRetried, trouble + ", and is tried again in shorter ones");
  ++turn_.halvings;
  plan_attempt();
}

void StepDriver::tear() {
  // In an explicit solver, a vertex that is left with little mass needs shorter substeps.
  if (!instance_.tear() || !schedule().is_explicit ||
      choose_schedule(instance_.settings, scene_).substep > 0.95 * schedule().substep)
    return;
  instance_.mark(Stale::kLayout);
  if (control().progress.substep == present_timing(control()).substeps) return;
  abandon_attempt();
  plan_attempt();
}

bool StepDriver::catch_up(const char* summary, const Backlog& backlog) {
  const Control before = control();
  instance_.take_summary(summary);
  instance_.diagnostics.count(instance_.device(), before);
  const Progress progress = control().progress;
  const bool has_finished_some = progress.steps > before.progress.steps;
  if (has_finished_some) account_finished_steps(before);
  read_grasps();

  if (progress.outcome == Outcome::kDone) {
    if (has_finished_some) {
      totals_.residual = progress.residual;
      totals_.pin_lag = std::sqrt(std::bit_cast<float>(control().tracking_error));
      read_holders();
      read_wrenches();
      instance_.diagnostics.report_troubles(instance_.device(), scene_);
    }
    if (turn_.step == backlog.pending) return false;
    open_turn(backlog, false);
    plan_attempt();
    return true;
  }
  open_turn(backlog, true);
  turn_.stopped = true;
  if (progress.outcome == Outcome::kBlownUp) {
    retry();
    return true;
  }
  if (progress.outcome == Outcome::kTorn) {
    instance_.diagnostics.report_troubles(instance_.device(),
                                          scene_);  // while its vertices have their numbers
    tear();
  } else if (progress.outcome == Outcome::kPairsFull) {
    instance_.reserve_pairs(progress.pairs_needed + progress.pairs_needed / 4);
  }
  return true;
}

void StepDriver::forget_old_failure() {
  if (!failure_is_news) failure = nullptr;
}

void StepDriver::fail() noexcept {
  failure = std::current_exception();
  failure_is_news = true;
  if (turn_.stopped) abandon_attempt();
}

void StepDriver::end_backlog(const Backlog& backlog) noexcept {
  for (int step = turn_.step; step < backlog.count; ++step) {
    const WorldPose* target = backlog.targets(step);
    for (Body& body : scene_.bodies) {
      if (host::is_given(*target) && target->position[0] <= kLargestValue) body.target = pose_of(*target);
      ++target;
    }
  }
  turn_ = {};
}

// ---- Results ----

void StepDriver::read_holders() {
  const State summary = instance_.device().summary();
  const RigidBody* rigid = summary.rigid_bodies.data;
  for (Body& body : scene_.bodies) {
    if (body.dynamics) adopt(body, *rigid++, instance_.device().frame().origin);
  }
  const Grip* grip = summary.grips.data;
  for (Gripper& gripper : scene_.grippers) {
    if (!adopt(gripper, *grip++)) continue;
    scene_.let_go(gripper.id);
    // The kernels have freed its vertices. To write more would make results depend on when the host looks.
    if (is_weighed(instance_.settings, scene_, gripper)) instance_.mark(Stale::kAnchors);
  }
}

void StepDriver::read_grasps() {
  if (!instance_.device().read_grasps(scene_)) return;
  const Grip* grip = instance_.device().summary().grips.data;
  for (Gripper& gripper : scene_.grippers) {
    const bool was_open = !gripper.holds();
    if (grip->end == GripEnd::kHolds) adopt(gripper, *grip);  // the end of the step sees to the others
    ++grip;
    const auto is_held_in = [&](const Cloth& cloth) {
      return std::ranges::any_of(cloth.pins,
                                 [&](const auto& pin) { return pin && pin->gripper == gripper.id; });
    };
    if (was_open && gripper.holds() && std::ranges::none_of(scene_.cloths, is_held_in))
      instance_.diagnostics.warn(closed_on_nothing(scene_, gripper, totals_.time));
  }
}

void StepDriver::read_wrenches() {
  const State summary = instance_.device().summary();
  const FixedWrench* of_body = summary.wrenches.data;
  const FixedWrench* of_shape = of_body + scene_.bodies.size();
  for (Body& body : scene_.bodies) {
    body.wrench = wrench_of(*of_body++);
    for (Shape& shape : body.shapes) {
      shape.wrench = wrench_of(*of_shape++);
      for (int k = 0; k < 6; ++k) body.wrench[k] += shape.wrench[k];
    }
  }
  const Grip* grip = summary.grips.data;
  for (Gripper& gripper : scene_.grippers) {
    gripper.wrench = wrench_of(grip++->wrench);
    if (gripper.def.body == 0)  // the kernels' world has its origin at the cloth
      Vector3::Map(&gripper.wrench[3]) +=
          instance_.device().frame().origin.cross(Vector3(gripper.wrench.data()));
  }
}

void StepDriver::advance_bodies(double seconds, double fraction) {
  for (Body& body : scene_.bodies) {
    for (const Shape& shape : body.shapes) {
      if (!shape.target_points.empty()) instance_.mark(Stale::kAnchors);
    }
    body.advance(seconds, fraction);
  }
}

}  // namespace muslin
