#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/exchange.h"
#include "src/held_cloth.h"
#include "src/model/rest_springs.h"
#include "src/start_check.h"
#include "src/world.h"

namespace muslin {
namespace {

constexpr double kSubstepWithoutCloth = 1.0 / 1200;
/// A step that fails goes on in substeps of half the length, at most this many times.
constexpr int kMostHalvings = 4;
/// Trouble that comes back after this long is told again [s], until there are this many warnings.
constexpr double kQuietTime = 1;
constexpr size_t kMostRepeatedWarnings = 1000;

/// Twice gravity [m/s^2].
constexpr double kResidualWorthAWarning = 20;

constexpr std::array<const char*, kTroubleCount> kTroubleTexts = {
    "a pin or a gripper would have pulled cloth through something; it lags until it has room",
    "cloth is squeezed between bodies with no room left; it stays between them until they part",
    "cloth was stopped for a substep to keep it from crossing",
    "the corrective step could not bring every spring within its energy cap or strain limit",
    "the cheap contact found no room for a vertex, which overlaps a body or another marble"};

/// Rounded down to two digits.
double suggested(double substep) {
  const double unit = std::pow(10.0, std::floor(std::log10(substep)) - 1);
  return std::floor(substep / unit) * unit;
}

}  // namespace

void World::forget_old_failure() {
  if (!failure_is_news) failure = nullptr;
}

void World::prepare(double seconds) {
  unspare_what_is_clear();
  if (scene_.cloths.empty()) return;
  const Schedule schedule =
      stale_ >= Stale::kLayout ? choose_schedule(settings_, scene_) : simulation_->schedule();
  count_substeps(seconds, schedule.substep);  // refuses a step that is too long before anything has changed
  if (is_stale()) job_is_current_ = false;
  if (stale_ >= Stale::kAnchors) weigh_held_cloth(scene_, schedule);
  if (stale_ >= Stale::kLayout) {
    lay_out(schedule);
  } else {
    if (stale_ >= Stale::kAnchors) simulation_->write_anchors(scene_);
    if (stale_ >= Stale::kHolders) simulation_->write_holders(scene_);
    if (stale_ >= Stale::kHolders) simulation_->write_wind(scene_);
    if (search_due_) simulation_->outdate_pairs();
  }
  stale_ = Stale::kNothing;
  search_due_ = false;
}

/// After this, the scene and `friction_` are all that a fresh layout needs.
void World::save_motion() {
  if (!simulation_) return;
  for (Cloth& cloth : scene_.cloths) {
    simulation_->read_positions(cloth);
    simulation_->read_velocities(cloth);
  }
  if (stale_ < Stale::kLayout) return;
  for (Body& body : scene_.bodies) {
    for (Shape& shape : body.shapes) shape.lags = simulation_->read_lags(shape, body.pose);
  }
  friction_ = simulation_->read_pairs();
  std::erase_if(friction_, [](const PairMemory& pair) { return !(pair.force.w > 0); });
}

void World::retire_simulation() {
  for (int stage = 0; simulation_ && stage < kStageCount; ++stage) {
    earlier_nanoseconds_[stage] += simulation_->control().stage_nanoseconds[stage];
  }
  simulation_.reset();
}

void World::lay_out(const Schedule& schedule) {
  save_motion();
  retire_simulation();  // its memory can go first
  for (Body& body : scene_.bodies) {
    if (!std::exchange(body.teleported, false)) continue;
    for (Shape& shape : body.shapes) {
      shape.lags.clear();
      std::erase_if(friction_, [&](const PairMemory& pair) { return pair.target.owner == shape.id; });
    }
  }
  if (stale_ == Stale::kStart) {
    for (std::string& warning : check_start(scene_)) warn(std::move(warning));
    stale_ = Stale::kLayout;
  }
  SolverMemory memory = start_afresh(scene_, schedule, friction_);
  memory.epoch = totals_.time;
  simulation_ = std::make_unique<Simulation>(pool_, scene_, memory, totals_.time);
  friction_ = std::vector<PairMemory>();
}

void World::step_without_cloth(double seconds) {
  const int substeps = std::any_of(scene_.bodies.begin(), scene_.bodies.end(),
                                   [](const Body& body) { return body.dynamics.has_value(); })
                           ? count_substeps(seconds, kSubstepWithoutCloth)
                           : 0;
  retire_simulation();
  for (Body& body : scene_.bodies) {
    body.wrench = {};
    for (Shape& shape : body.shapes) {
      shape.wrench = {};
      shape.lags.clear();
    }
    if (body.dynamics) coast(body, scene_.environment, seconds, substeps);
  }
  for (Gripper& gripper : scene_.grippers) {
    gripper.wrench = {};
    if (gripper.state == MUSLIN_GRIPPER_SOFTENING) gripper.state = MUSLIN_GRIPPER_OPEN;
  }
  totals_.time += seconds;
  advance_bodies(seconds, 1);
}

const Job& World::plan_job() {
  const Job& job = simulation_->plan_job(scene_.environment);
  job_is_current_ = true;
  return job;
}

void World::write_targets(WorldPose* row) const {
  for (const Body& body : scene_.bodies) *row++ = record(body.target);
}

void World::write_later_targets(WorldPose* row) const {
  for (const Body& body : scene_.bodies)
    *row++ = body.later_target ? record(*body.later_target) : WorldPose{};
}

void World::forget_later_targets() {
  for (Body& body : scene_.bodies) body.later_target.reset();
}

void World::adopt_later_targets() noexcept {
  for (Body& body : scene_.bodies)
    body.target = std::exchange(body.later_target, std::nullopt).value_or(body.target);
}

void World::open_turn(const Backlog& backlog) {
  if (turn_.open) return;
  if (turn_.step == backlog.count) {
    throw Error(
        MUSLIN_SIMULATION_FAILED,
        text("the world stalled for ", backlog.pending, " replays of a graph with no wait, and only the ",
             "first ", backlog.count, " could be made up for: wait at least that often"));
  }
  const WorldPose* targets = backlog.targets(turn_.step);
  for (size_t body = 0; body < scene_.bodies.size(); ++body) {
    if (targets[body].position[0] > kLargestValue) {
      reject("the exchange's pose for body ", scene_.bodies[body].id, " at ", totals_.time,
             " s is missing, is not finite, is out of range, or has a quaternion of zero");
    }
  }
  for (Body& body : scene_.bodies) {
    if (scalar::is_given(*targets)) body.target = pose_of(*targets);
    ++targets;
  }
  const double seconds = backlog.seconds(turn_.step);
  turn_ = {turn_.step, true, false, seconds, 0, 0};
  turn_.substeps = count_substeps(seconds, simulation_->schedule().substep);
}

/// The backend has kept the clock, and the last step's poses.
void World::account_finished_steps(long long substeps) {
  const StepTiming& last = simulation_->last_timing();
  totals_.time = last.end_time;
  totals_.substep = last.seconds / last.substeps;
  totals_.substep_count += substeps;
  for (size_t index = 0; index < scene_.bodies.size(); ++index)
    std::tie(scene_.bodies[index].command, scene_.bodies[index].target) = simulation_->last_way(index);
  advance_bodies(last.seconds, 1);
  if (turn_.open) turn_ = {turn_.step + 1};
}

/// Ends a step at its last good substep.
void World::abandon_attempt() {
  const double share = static_cast<double>(simulation_->control().progress.substep) / turn_.substeps;
  totals_.time += turn_.seconds * share;
  totals_.substep = turn_.seconds / turn_.substeps;
  totals_.substep_count += std::lround(share * turn_.substeps);
  advance_bodies(turn_.seconds, share);
  read_holders(false);
  mark(Stale::kLayout);  // only positions and velocities can be trusted
  turn_.seconds *= 1 - share;
  turn_.stopped = false;
}

void World::plan_attempt() {
  prepare(turn_.seconds);
  turn_.substeps = count_substeps(turn_.seconds, simulation_->schedule().substep) << turn_.halvings;
}

void World::retry() {
  abandon_attempt();
  if (const Schedule& schedule = simulation_->schedule();
      schedule.method == Method::kSprings && !schedule.converges) {
    throw Error(MUSLIN_SIMULATION_FAILED,
                text("the springs blew up at ", totals_.time, " s: substeps of ", totals_.substep,
                     " s are too long for their stiffness and damping. Try a fixed_substep of ",
                     suggested(stable_spring_substep(scene_.cloths, schedule.springs)), " s, or ",
                     schedule.springs.energy_cap > 0 ? "a lower" : "an", " energy_cap"));
  }
  const std::string trouble =
      text("the substep at ", totals_.time, " s moved the cloth or a body absurdly far");
  if (turn_.halvings == kMostHalvings) {
    throw Error(MUSLIN_SIMULATION_FAILED, text(trouble, ", even at 1/", 1 << turn_.halvings,
                                               " of its length; look for a jump in a pose or a wrong unit"));
  }
  warn_once(kRetried, trouble + ", and is tried again in shorter ones");
  ++turn_.halvings;
  plan_attempt();
}

bool World::catch_up(const char* summary, const Backlog& backlog) {
  is_catching_up_ = true;
  const Progress before = simulation_->control().progress;
  const long long substeps_before = simulation_->last_timing().end_substep;
  simulation_->take_summary(summary);
  const Progress progress = simulation_->control().progress;
  totals_.solver = simulation_->schedule().solver();
  totals_.structural_spring_count = simulation_->spring_counts()[kStructural];
  totals_.shear_spring_count = simulation_->spring_counts()[kShear];
  totals_.bending_spring_count = simulation_->spring_counts()[kBendingSpring];
  totals_.search_count += progress.searches - before.searches;
  totals_.pair_count = progress.pair_count;
  totals_.iterations = progress.last_iterations;
  totals_.iteration_count += progress.iterations - before.iterations;
  totals_.linear_iteration_count += progress.linear_iterations - before.linear_iterations;
  const bool has_finished_some = progress.steps > before.steps;
  if (has_finished_some) account_finished_steps(simulation_->last_timing().end_substep - substeps_before);

  if (progress.outcome == Outcome::kDone) {
    if (has_finished_some) {
      totals_.residual = progress.residual;
      totals_.pin_lag = std::sqrt(std::bit_cast<float>(simulation_->control().pin_lag));
      read_holders(true);
      simulation_->read_wrenches(scene_.bodies);
      report_troubles();
    }
    if (turn_.step == backlog.pending) return false;
    open_turn(backlog);
    plan_attempt();
    return true;
  }
  open_turn(backlog);
  turn_.stopped = true;
  if (progress.outcome == Outcome::kBlownUp) {
    retry();
    return true;
  }
  report_troubles();
  if (progress.outcome == Outcome::kTorn) {
    tear();
  } else if (progress.outcome == Outcome::kPairsFull) {
    job_is_current_ = false;
    simulation_->reserve_pairs(progress.pairs_needed + progress.pairs_needed / 4);
  }
  return true;
}

void World::expect_pairs(int count) {
  if (!simulation_ || simulation_->pair_capacity() >= count + count / 2) return;
  job_is_current_ = false;
  simulation_->reserve_pairs(2 * count);
}

void World::fail() noexcept {
  failure = std::current_exception();
  failure_is_news = true;
  if (turn_.stopped) abandon_attempt();
}

void World::end_backlog(const Backlog& backlog) noexcept {
  for (int step = turn_.step; step < backlog.count; ++step) {
    const WorldPose* target = backlog.targets(step);
    for (Body& body : scene_.bodies) {
      if (scalar::is_given(*target) && target->position[0] <= kLargestValue) body.target = pose_of(*target);
      ++target;
    }
  }
  is_catching_up_ = false;
  turn_ = {};
}

void World::read_holders(bool finished) {
  simulation_->read_bodies(scene_.bodies);
  const std::span<const Grip> grips = simulation_->read_grips();
  for (size_t index = 0; index < grips.size(); ++index) {
    Gripper& gripper = scene_.grippers[index];
    for (int k = 0; finished && k < 6; ++k)
      gripper.wrench[k] = static_cast<double>(grips[index].load.value[k]) * kLoadUnit;
    if (finished && gripper.def.body == 0) {  // the kernels' world has its origin at the cloth
      Vector3::Map(&gripper.wrench[3]) += simulation_->origin().cross(Vector3(gripper.wrench.data()));
    }
    if (gripper.update(grips[index])) let_go(gripper.id);
  }
}

void World::advance_bodies(double seconds, double share) {
  for (Body& body : scene_.bodies) {
    for (const Shape& shape : body.shapes) {
      if (!shape.target_points.empty()) mark(Stale::kAnchors);
    }
    body.advance(seconds, share);
  }
}

void World::report_troubles() {
  const Schedule& schedule = simulation_->schedule();
  const bool too_few = schedule.method == Method::kVbd
                           ? !schedule.converges
                           : schedule.iterations > 0 && totals_.residual > kResidualWorthAWarning;
  if (too_few && !last_seen_[kUnconverged]) {
    warn_once(kUnconverged,
              text(schedule.iterations, " iterations in substeps of ", schedule.substep,
                   " s are too few for this fabric and mesh: the cloth will move as if heavier. "
                   "Shorten the substep, or leave both to the library"));
  }
  for (const Body& body : scene_.bodies) {
    if (!body.dynamics || body.dynamics->least_mass <= body.dynamics->mass) continue;
    warn_once(kTooLight, text("at ", totals_.time, " s, body ", body.id,
                              " is too light for the cloth that it holds, and responds as if it had ",
                              body.dynamics->least_mass, " kg; its weight stays the same"));
  }
  for (int trouble = 0; trouble < kTroubleCount; ++trouble) {
    if (const std::optional<Vector3> place = simulation_->place_of(static_cast<Trouble>(trouble))) {
      warn_once(trouble,
                text("at ", totals_.time, " s near ", place_text(*place), ", ", kTroubleTexts[trouble]));
    }
  }
  simulation_->forget_troubles();
}

void World::warn(std::string message) {
  if (repeated_warnings_ == kMostRepeatedWarnings) return;
  if (++repeated_warnings_ == kMostRepeatedWarnings)
    message += "; from here on, warnings that repeat are left out";
  warnings_.push_back(std::move(message));
}

void World::warn_once(int topic, const std::string& message) {
  std::optional<double>& last = last_seen_[topic];
  if (!last) warnings_.push_back(message);
  if (last && totals_.time - *last > kQuietTime) warn(message);
  last = totals_.time;
}

}  // namespace muslin
