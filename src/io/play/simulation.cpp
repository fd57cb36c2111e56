#include "src/io/play/simulation.h"

#include <chrono>
#include <utility>

#include "src/io/play/contact_forces.h"

namespace muslin::io {
namespace {

using WrenchGetter = muslin_status (*)(const muslin_world*, uint32_t, double*);

void add_impulses(const muslin_world* world, WrenchGetter get, std::span<const uint32_t> ids, double seconds,
                  std::vector<Wrench>& impulses) {
  for (size_t k = 0; k < ids.size(); ++k) {
    Wrench mean{};
    check(get(world, ids[k], mean.data()));
    for (size_t i = 0; i < mean.size(); ++i) impulses[k][i] += mean[i] * seconds;
  }
}

/// Leaves the impulses at zero.
std::vector<double> take_means(std::vector<Wrench>& impulses, double seconds) {
  std::vector<double> means;
  for (Wrench& impulse : impulses) {
    for (const double value : std::exchange(impulse, {})) means.push_back(seconds > 0 ? value / seconds : 0);
  }
  return means;
}

}  // namespace

Simulation::Simulation(const Scene& scene)
    : scene_(scene),
      world_(scene),
      routes_(scene.bodies.begin(), scene.bodies.end()),
      script_(scene, world_),
      mesh_(scene, world_) {
  totals_.impulses.resize(scene.bodies.size());
  totals_.shape_impulses.resize(scene.shape_count());
  script_.catch_up(0, warnings_);
}

void Simulation::step_to(double end) {
  for (size_t b = 0; b < routes_.size(); ++b) {
    const Body& body = scene_.bodies[b];
    if (body.motion.keys.size() == 1 && body.moves.empty()) continue;
    const muslin_pose pose = to_library(routes_[b].advance(world_, totals_.time, end));
    check_input(muslin_body_set_pose(world_.get(), world_.bodies()[b], &pose), body.place);
  }

  const double seconds = end - totals_.time;
  const auto start = std::chrono::steady_clock::now();
  const muslin_status status = muslin_world_step(world_.get(), seconds);
  totals_.step_seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (status != MUSLIN_OK) throw Error(status, world_.with_names(muslin_last_error()));
  totals_.time = end;

  const muslin_world_info world = info();
  totals_.residual_integral += world.residual * seconds;
  totals_.worst_residual = std::max(totals_.worst_residual, world.residual);
  totals_.greatest_pin_lag = std::max(totals_.greatest_pin_lag, world.pin_lag);

  add_impulses(world_.get(), muslin_body_get_wrench, world_.bodies(), seconds, totals_.impulses);
  add_impulses(world_.get(), muslin_shape_get_wrench, world_.shapes(), seconds, totals_.shape_impulses);
  script_.catch_up(totals_.time, warnings_);
}

Frame Simulation::take_frame() {
  Frame frame;
  frame.time = totals_.time;
  mesh_.fill(frame);
  for (size_t b = 0; b < scene_.bodies.size(); ++b) frame.poses.push_back(world_.pose(b));
  frame.wrenches = take_means(totals_.impulses, totals_.time - totals_.last_frame_time);
  frame.shape_wrenches = take_means(totals_.shape_impulses, totals_.time - totals_.last_frame_time);
  frame.contact_forces = gather_contact_forces(scene_, world_, frame);
  totals_.last_frame_time = totals_.time;
  return frame;
}

Warnings Simulation::take_warnings() {
  for (const uint32_t count = info().warning_count; totals_.warnings_taken < count;
       ++totals_.warnings_taken) {
    const char* text = nullptr;
    check(muslin_world_get_warning(world_.get(), totals_.warnings_taken, &text));
    warnings_.push_back(world_.with_names(text));
  }
  return std::exchange(warnings_, {});
}

SolverStatistics Simulation::statistics() const {
  SolverStatistics statistics{info(), totals_, {}};
  for (uint32_t stage = 0; stage < statistics.world.stage_count; ++stage) {
    const char* name = nullptr;
    double seconds = 0;
    check(muslin_world_get_stage(world_.get(), stage, &name, &seconds));
    statistics.stage_seconds.emplace_back(name, seconds);
  }
  return statistics;
}

SimulationState Simulation::save() const {
  SimulationState state{world_.snapshot(), totals_, {}, script_.done(), mesh_.torn_cloths()};
  for (const Route& route : routes_) state.routes.push_back(route.state());
  return state;
}

void Simulation::restore(const SimulationState& state, std::string_view place) {
  world_.restore(state.snapshot, place);
  if (state.routes.size() != routes_.size() || state.events_done.size() != scene_.grippers.size() ||
      state.totals.impulses.size() != scene_.bodies.size() ||
      state.totals.shape_impulses.size() != scene_.shape_count() || !mesh_.restore(state.torn_cloths)) {
    throw InputError(place, ": is of another scene");
  }
  totals_ = state.totals;
  for (size_t b = 0; b < routes_.size(); ++b) routes_[b].restore(state.routes[b]);
  script_.restore(state.events_done);
  warnings_.clear();
}

muslin_world_info Simulation::info() const {
  muslin_world_info world = defaults(muslin_world_info_init);
  check(muslin_world_get_info(world_.get(), &world));
  return world;
}

}  // namespace muslin::io
