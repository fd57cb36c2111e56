#include "tools/run/simulation.h"

#include <chrono>
#include <iterator>
#include <utility>

#include "tools/scene/names.h"

namespace muslin::tools {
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
std::vector<Wrench> take_means(std::vector<Wrench>& impulses, double seconds) {
  std::vector<Wrench> means = std::exchange(impulses, std::vector<Wrench>(impulses.size()));
  for (Wrench& mean : means) {
    for (double& value : mean) value = seconds > 0 ? value / seconds : 0;
  }
  return means;
}

}  // namespace

Simulation::Simulation(const Scene& scene)
    : scene_(scene),
      world_(scene),
      routes_(scene.bodies.begin(), scene.bodies.end()),
      script_(scene, world_),
      topology_(whole_topology(scene.cloths)),
      impulses_(scene.bodies.size()),
      shape_impulses_(scene.shape_count()) {
  script_.catch_up(0, warnings_);
}

void Simulation::step_to(double end) {
  for (size_t b = 0; b < routes_.size(); ++b) {
    const Body& body = scene_.bodies[b];
    if (body.motion.keys.size() == 1 && body.moves.empty()) continue;
    const muslin_pose pose = to_library(routes_[b].advance(world_, time_, end));
    check_input(muslin_body_set_pose(world_.get(), world_.bodies()[b], &pose), body.place);
  }

  const double seconds = end - time_;
  const auto start = std::chrono::steady_clock::now();
  const muslin_status status = muslin_world_step(world_.get(), seconds);
  step_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (status != MUSLIN_OK) throw std::runtime_error(world_.with_names(muslin_last_error()));
  time_ = end;

  const muslin_world_info world = info();
  residual_integral_ += world.residual * seconds;
  worst_residual_ = std::max(worst_residual_, world.residual);
  greatest_pin_lag_ = std::max(greatest_pin_lag_, world.pin_lag);

  add_impulses(world_.get(), muslin_body_get_wrench, world_.bodies(), seconds, impulses_);
  add_impulses(world_.get(), muslin_shape_get_wrench, world_.shapes(), seconds, shape_impulses_);
  script_.catch_up(time_, warnings_);
}

Frame Simulation::take_frame() {
  Frame frame;
  frame.time = time_;
  frame.topology = topology_;
  for (size_t c = 0; c < scene_.cloths.size(); ++c) {
    std::ranges::copy(world_.positions(c), std::back_inserter(frame.positions));
    if (!scene_.grippers.empty()) std::ranges::copy(world_.holders(c), std::back_inserter(frame.held));
  }
  for (size_t b = 0; b < scene_.bodies.size(); ++b) frame.poses.push_back(world_.pose(b));
  frame.wrenches = take_means(impulses_, time_ - last_frame_time_);
  frame.shape_wrenches = take_means(shape_impulses_, time_ - last_frame_time_);
  last_frame_time_ = time_;
  return frame;
}

Warnings Simulation::take_warnings() {
  for (const uint32_t count = info().warning_count; warnings_taken_ < count; ++warnings_taken_) {
    const char* text = nullptr;
    check(muslin_world_get_warning(world_.get(), warnings_taken_, &text));
    warnings_.push_back(world_.with_names(text));
  }
  return std::exchange(warnings_, {});
}

SolverStatistics Simulation::statistics() const {
  const muslin_world_info world = info();
  std::vector<StageTime> stages(world.stage_count);
  for (uint32_t stage = 0; stage < world.stage_count; ++stage) {
    const char* name = nullptr;
    check(muslin_world_get_stage(world_.get(), stage, &name, &stages[stage].seconds));
    stages[stage].name = name;
  }
  const auto per_substep = [&](uint64_t total) {
    return static_cast<double>(total) / static_cast<double>(std::max<uint64_t>(world.substep_count, 1));
  };
  return {.backend = backend_name(world.backend),
          .device = world.device,
          .solver = solver_name(world.solver),
          .threads = world.thread_count,
          .iterations = world.iterations,
          .substeps = world.substep_count,
          .contact_searches = world.search_count,
          .substep = world.substep,
          .mean_iterations = per_substep(world.iteration_count),
          .mean_linear_iterations = per_substep(world.linear_iteration_count),
          .mean_residual = time_ > 0 ? residual_integral_ / time_ : 0,
          .worst_residual = worst_residual_,
          .greatest_pin_lag = greatest_pin_lag_,
          .step_seconds = step_seconds_,
          .stages = std::move(stages)};
}

muslin_world_info Simulation::info() const {
  muslin_world_info world = defaults(muslin_world_info_init);
  check(muslin_world_get_info(world_.get(), &world));
  return world;
}

}  // namespace muslin::tools
