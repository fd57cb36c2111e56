#include "tools/run/simulation.h"

#include <chrono>
#include <utility>

#include "tools/scene/library_errors.h"
#include "tools/scene/names.h"

namespace muslin::tools {
namespace {

muslin_world* create_world(const Scene& scene) {
  muslin_world* world = nullptr;
  const muslin_status status = muslin_world_create(&scene.world, &world);
  if (status == MUSLIN_BACKEND_UNAVAILABLE) {
    throw InputError("--backend ", backend_name(scene.world.backend), ": ", muslin_last_error(),
                     "\nWith --backend cpu the scene runs without a GPU.");
  }
  check_input(status, scene.file.string() + ": solver", {{"max_substep", "substep"}});
  return world;
}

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
      world_(create_world(scene), muslin_world_destroy),
      impulses_(scene.bodies.size()),
      shape_impulses_(scene.shape_count()) {
  check_input(muslin_world_set_environment(world_.get(), &scene.environment), scene.file.string(),
              {{"air_density", "air.density"},
               {"air_damping", "air.damping"},
               {"drag_coefficient", "air.drag_coefficient"},
               {"wind", "air.wind"}});
  for (const Body& body : scene.bodies) add_body(body);
  for (const Cloth& cloth : scene.cloths) add_cloth(cloth);
  for (const IgnoredPair& pair : scene.ignored) ignore(pair);
}

void Simulation::add_body(const Body& body) {
  muslin_body_def def = defaults(muslin_body_def_init);
  def.pose = to_library(body.motion.pose_at(0));
  def.friction = body.friction;
  muslin_body_id& id = bodies_.emplace_back();
  check_input(muslin_body_create(world_.get(), &def, &id), body.place);
  for (const Shape& shape : body.shapes) {
    check_input(muslin_body_add_shape(world_.get(), id, &shape.def, &shapes_.emplace_back()), shape.place,
                {{"center", shape.def.type == MUSLIN_SHAPE_PLANE ? "point" : "center"}});
  }
}

void Simulation::add_cloth(const Cloth& cloth) {
  std::vector<const muslin_fabric*> panel_fabrics;
  for (const muslin_fabric& fabric : cloth.panels.fabrics) panel_fabrics.push_back(&fabric);
  muslin_cloth_def def = cloth.mesh.cloth_def();
  if (!panel_fabrics.empty()) {
    panel_fabrics.push_back(&cloth.fabric);
    def.panel_count = static_cast<uint32_t>(panel_fabrics.size());
    def.panel_fabrics = panel_fabrics.data();
    def.triangle_panels = cloth.panels.of_triangle.data();
  }
  def.stitch_count = static_cast<uint32_t>(cloth.stitches.size() / 2);
  def.stitches = cloth.stitches.data();
  def.rest_angles = cloth.rest_angles;
  def.fabric = &cloth.fabric;
  def.pose = to_library(cloth.pose);
  def.velocity[0] = cloth.velocity.x;
  def.velocity[1] = cloth.velocity.y;
  def.velocity[2] = cloth.velocity.z;
  muslin_cloth_id& id = cloths_.emplace_back();
  const muslin_status status = muslin_cloth_create(world_.get(), &def, &id);
  check_input(status, status == MUSLIN_INVALID_MESH ? cloth.mesh.place : cloth.place,
              {{"stretch_warp", "stretch along the warp"},
               {"stretch_weft", "stretch along the weft"},
               {"bend_warp", "bend along the warp"},
               {"bend_weft", "bend along the weft"},
               {"bend_bias", "bend along the bias"}});

  for (const Pin& pin : cloth.pins) {
    if (pin.vertices.empty()) continue;
    check_input(
        muslin_cloth_pin(world_.get(), id, pin.vertices.data(), static_cast<uint32_t>(pin.vertices.size()),
                         pin.body ? bodies_[*pin.body] : 0),
        cloth.place + ".pins");
  }
}

void Simulation::ignore(const IgnoredPair& pair) {
  using Kind = IgnoredPair::Kind;
  const std::vector<uint32_t>& others = pair.kind == Kind::kCloth  ? cloths_
                                        : pair.kind == Kind::kBody ? bodies_
                                                                   : shapes_;
  check(muslin_world_ignore_pair(world_.get(), cloths_[pair.cloth], others[pair.other], 1));
}

void Simulation::step_to(double end) {
  for (size_t b = 0; b < bodies_.size(); ++b) {
    const Body& body = scene_.bodies[b];
    if (body.motion.keys.size() == 1) continue;
    const muslin_pose pose = to_library(body.motion.pose_at(end));
    check_input(muslin_body_set_pose(world_.get(), bodies_[b], &pose), body.place);
  }

  const double seconds = end - time_;
  const auto start = std::chrono::steady_clock::now();
  const muslin_status status = muslin_world_step(world_.get(), seconds);
  step_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (status != MUSLIN_OK) throw std::runtime_error(muslin_last_error());
  time_ = end;

  const muslin_world_info world = info();
  residual_integral_ += world.residual * seconds;
  worst_residual_ = std::max(worst_residual_, world.residual);
  greatest_pin_lag_ = std::max(greatest_pin_lag_, world.pin_lag);

  add_impulses(world_.get(), muslin_body_get_wrench, bodies_, seconds, impulses_);
  add_impulses(world_.get(), muslin_shape_get_wrench, shapes_, seconds, shape_impulses_);
}

Frame Simulation::take_frame() {
  Frame frame;
  frame.time = time_;
  for (size_t c = 0; c < cloths_.size(); ++c) {
    const MeshArrays& mesh = scene_.cloths[c].mesh;
    const size_t first = frame.positions.size();
    frame.positions.resize(first + mesh.positions.size());
    check(muslin_cloth_get_positions(world_.get(), cloths_[c], &frame.positions[first], mesh.vertex_count()));
  }
  for (const muslin_body_id body : bodies_) {
    muslin_pose pose{};
    check(muslin_body_get_pose(world_.get(), body, &pose));
    frame.poses.push_back(from_library(pose));
  }
  frame.wrenches = take_means(impulses_, time_ - last_frame_time_);
  frame.shape_wrenches = take_means(shape_impulses_, time_ - last_frame_time_);
  last_frame_time_ = time_;
  return frame;
}

Warnings Simulation::take_warnings() {
  Warnings warnings;
  for (const uint32_t count = info().warning_count; warnings_taken_ < count; ++warnings_taken_) {
    const char* text = nullptr;
    check(muslin_world_get_warning(world_.get(), warnings_taken_, &text));
    warnings.emplace_back(text);
  }
  return warnings;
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
