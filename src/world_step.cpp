#include <algorithm>
#include <bit>

#include "src/held_cloth.h"
#include "src/start_check.h"
#include "src/world.h"

namespace muslin {
namespace {

constexpr double kMostSubsteps = 1e7;
constexpr double kSubstepWithoutCloth = 1.0 / 1200;
/// A step that fails goes on in substeps of half the length, at most this many times.
constexpr int kMostHalvings = 4;
/// Trouble that comes back after this long is told again [s], until there are this many warnings.
constexpr double kQuietTime = 1;
constexpr size_t kMostRepeatedWarnings = 1000;

/// Twice gravity [m/s^2].
constexpr double kResidualWorthAWarning = 20;

enum Topic : int { kUnconverged = kTroubleCount, kRetried, kTooLight };

constexpr std::array<const char*, kTroubleCount> kTroubleTexts = {
    "a pin or a gripper would have pulled cloth through something; it lags until it has room",
    "cloth is squeezed between bodies with no room left; it stays between them until they part",
    "cloth was stopped for a substep to keep it from crossing"};

int count_substeps(double seconds, double substep) {
  // The slack keeps a step that is a whole number of substeps, but for a rounded clock, from taking one more.
  const double exact = seconds / substep;
  const double substeps = std::ceil(exact - std::min(exact * 2e-4, 0.5));
  if (substeps > kMostSubsteps)
    reject("a step of ", seconds, " s needs ", substeps, " substeps, and the limit is ", kMostSubsteps);
  return static_cast<int>(substeps);
}

}  // namespace

void World::prepare_simulation(double seconds) {
  if (stale_ >= Stale::kLayout) {
    const Schedule schedule = choose_schedule(settings_, scene_);
    count_substeps(seconds, schedule.substep);  // refuses a step that is too long before anything has changed
    for (const Cloth& cloth : scene_.cloths) {
      with_positions(cloth.id);
      with_velocities(cloth.id);
    }
    for (Body& body : scene_.bodies) {
      for (Shape& shape : body.shapes) {
        if (simulation_) shape.lags = simulation_->read_lags(shape, body.pose);
        if (body.teleported) shape.lags.clear();
      }
    }
    for (Body& body : scene_.bodies) body.teleported = false;
    // From here the scene holds the state, so the old simulation's memory can go first.
    for (int stage = 0; simulation_ && stage < kStageCount; ++stage) {
      earlier_nanoseconds_[stage] += simulation_->control().stage_nanoseconds[stage];
    }
    simulation_.reset();
    if (stale_ == Stale::kStart) {
      for (std::string& warning : check_start(scene_)) warn(std::move(warning));
      stale_ = Stale::kLayout;
    }
    simulation_ = std::make_unique<Simulation>(*backend_, scene_, schedule);
  } else if (stale_ == Stale::kAnchors) {
    simulation_->update_anchors(scene_);
  }
  if (stale_ != Stale::kNothing) weigh_held_cloth(scene_, simulation_->schedule().substep);
  stale_ = Stale::kNothing;
}

void World::step_without_cloth(double seconds) {
  const int substeps = std::any_of(scene_.bodies.begin(), scene_.bodies.end(),
                                   [](const Body& body) { return body.dynamics.has_value(); })
                           ? count_substeps(seconds, kSubstepWithoutCloth)
                           : 0;
  simulation_.reset();
  for (Body& body : scene_.bodies) {
    body.wrench = {};
    for (Shape& shape : body.shapes) shape.wrench = {};
    if (body.dynamics) coast(body, scene_.environment, seconds, substeps);
  }
  for (Gripper& gripper : scene_.grippers) {
    gripper.wrench = {};
    if (gripper.state == MUSLIN_GRIPPER_SOFTENING) gripper.state = MUSLIN_GRIPPER_OPEN;
  }
  advance_clock(seconds, 1);
}

void World::step(double seconds) {
  require_range("seconds", seconds, kShortestTime, kLargestValue);
  unspare_what_is_clear();
  if (scene_.cloths.empty()) return step_without_cloth(seconds);
  for (int halvings = 0;; ++halvings) {
    prepare_simulation(seconds);
    seconds *= 1 - attempt(seconds, count_substeps(seconds, simulation_->schedule().substep) << halvings);
    if (simulation_->control().progress.outcome == Outcome::kDone) break;
    const std::string failure =
        text("the substep at ", totals_.time, " s moved the cloth or a body absurdly far");
    if (halvings == kMostHalvings) {
      throw Error(MUSLIN_SIMULATION_FAILED,
                  text(failure, ", even at 1/", 1 << halvings,
                       " of its length; look for a jump in a pose or a wrong unit"));
    }
    warn_once(kRetried, failure + ", and is tried again in shorter ones");
  }
  simulation_->read_wrenches(scene_.bodies);
  report_troubles();
}

/// Returns the share of the time that it got through.
double World::attempt(double seconds, int substeps) {
  simulation_->start_step(seconds, substeps, scene_);
  const Progress& progress = simulation_->control().progress;
  const auto account = [&] {
    totals_.solver = simulation_->schedule().method == Method::kVbd ? MUSLIN_SOLVER_VBD : MUSLIN_SOLVER_PD;
    totals_.substep = seconds / substeps;
    totals_.substep_count += progress.substep;
    totals_.search_count += progress.searches;
    totals_.pair_count = progress.pair_count;
    totals_.iterations = progress.last_iterations;
    totals_.iteration_count += progress.iterations;
    totals_.linear_iteration_count += progress.linear_iterations;
    if (progress.outcome == Outcome::kDone) {
      totals_.residual = progress.residual;
      totals_.pin_lag = std::sqrt(std::bit_cast<float>(simulation_->control().pin_lag));
    } else {
      mark(Stale::kLayout);  // only positions and velocities can be trusted
    }
    const double share = static_cast<double>(progress.substep) / substeps;
    advance_clock(seconds, share);
    read_holders(progress.outcome == Outcome::kDone);
    return share;
  };
  try {
    while (progress.outcome == Outcome::kPairsFull) simulation_->resume_step();
  } catch (...) {
    account();
    throw;
  }
  return account();
}

void World::read_holders(bool finished) {
  simulation_->read_bodies(scene_.bodies);
  const std::vector<Grip> grips = simulation_->read_grips();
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

void World::advance_clock(double seconds, double share) {
  totals_.time += seconds * share;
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
