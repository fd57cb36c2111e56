#include <bit>

#include "src/start_check.h"
#include "src/world.h"

namespace muslin {
namespace {

constexpr double kMostSubsteps = 1e7;
/// A step that fails goes on in substeps of half the length, at most this many times.
constexpr int kMostHalvings = 4;
/// Trouble that comes back after this long is told again [s], until there are this many warnings.
constexpr double kQuietTime = 1;
constexpr size_t kMostRepeatedWarnings = 1000;

/// Twice gravity [m/s^2].
constexpr double kResidualWorthAWarning = 20;

enum Topic : int { kUnconverged = kTroubleCount, kRetried };

constexpr std::array<const char*, kTroubleCount> kTroubleTexts = {
    "a pin would have pulled cloth through something; it lags until it has room",
    "cloth is squeezed between bodies with no room left; it stays between them until they part",
    "cloth was stopped for a substep to keep it from crossing"};

}  // namespace

void World::prepare_simulation() {
  if (stale_ >= Stale::kLayout) {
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
      for (std::string& warning : check_start(scene_)) warnings_.push_back(std::move(warning));
      stale_ = Stale::kLayout;
    }
    simulation_ = std::make_unique<Simulation>(*backend_, scene_, choose_schedule(settings_, scene_.cloths));
  } else if (stale_ == Stale::kAnchors) {
    simulation_->update_anchors(scene_);
  }
  stale_ = Stale::kNothing;
}

int World::count_substeps(double seconds) const {
  // The slack keeps a step that is a whole number of substeps, but for a rounded clock, from taking one more.
  const double exact = seconds / simulation_->schedule().substep;
  const double substeps = std::ceil(exact - std::min(exact * 2e-4, 0.5));
  if (substeps > kMostSubsteps)
    reject("a step of ", seconds, " s needs ", substeps, " substeps, and the limit is ", kMostSubsteps);
  return static_cast<int>(substeps);
}

void World::step(double seconds) {
  require_range("seconds", seconds, kShortestTime, kLargestValue);
  if (scene_.cloths.empty()) {
    simulation_.reset();
    for (Body& body : scene_.bodies) {
      body.wrench = {};
      for (Shape& shape : body.shapes) shape.wrench = {};
    }
    return advance_clock(seconds, 1);
  }
  for (int halvings = 0;; ++halvings) {
    prepare_simulation();
    seconds *= 1 - attempt(seconds, count_substeps(seconds) << halvings);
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

void World::advance_clock(double seconds, double share) {
  totals_.time += seconds * share;
  for (Body& body : scene_.bodies) {
    for (const Shape& shape : body.shapes) {
      if (!shape.target_points.empty()) mark(Stale::kAnchors);
    }
    body.advance(share);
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
  for (int trouble = 0; trouble < kTroubleCount; ++trouble) {
    if (const std::optional<Vector3> place = simulation_->place_of(static_cast<Trouble>(trouble))) {
      warn_once(trouble,
                text("at ", totals_.time, " s near ", place_text(*place), ", ", kTroubleTexts[trouble]));
    }
  }
}

void World::warn_once(int topic, const std::string& message) {
  std::optional<double>& last = last_seen_[topic];
  if (!last || (totals_.time - *last > kQuietTime && warnings_.size() < kMostRepeatedWarnings))
    warnings_.push_back(message);
  last = totals_.time;
}

}  // namespace muslin
