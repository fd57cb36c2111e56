#include "src/world.h"

#include <algorithm>
#include <utility>

namespace muslin {
namespace {

constexpr double kShortestTime = 1e-9;
constexpr double kMostSubsteps = 1e7;

void check_settings(const muslin_world_def& settings) {
  require_range("backend", settings.backend, MUSLIN_BACKEND_AUTO, MUSLIN_BACKEND_CUDA);
  require_range("simd", settings.simd, MUSLIN_SIMD_AUTO, MUSLIN_SIMD_AVX512);
  require_range("solver", settings.solver, MUSLIN_SOLVER_AUTO, MUSLIN_SOLVER_VBD);
  require_range("thread_count", settings.thread_count, 0, 1024);
  require_range("iterations", settings.iterations, 0, 10000);
  if (settings.max_substep != 0)
    require_range("max_substep", settings.max_substep, kShortestTime, kLargestValue);
  if (settings.fixed_substep != 0) require_range("fixed_substep", settings.fixed_substep, kShortestTime, 1);
}

/// Also says which backend it became.
std::unique_ptr<Backend> make_backend(muslin_world_def& settings) {
  if (settings.backend != MUSLIN_BACKEND_CPU) {
    try {
      std::unique_ptr<Backend> backend = make_cuda_backend();
      settings.backend = MUSLIN_BACKEND_CUDA;
      return backend;
    } catch (const BackendUnavailable&) {
      if (settings.backend == MUSLIN_BACKEND_CUDA) throw;
    }
  }
  settings.backend = MUSLIN_BACKEND_CPU;
  constexpr std::array kSimd = {Simd::kWidest, Simd::kBaseline, Simd::kAvx2, Simd::kAvx512};
  return make_cpu_backend(kSimd.at(settings.simd), static_cast<int>(settings.thread_count));
}

template <class Item>
size_t index_of(const std::vector<Item>& items, uint32_t id, const char* kind) {
  const auto found =
      std::find_if(items.begin(), items.end(), [&](const Item& item) { return item.id == id; });
  if (id == 0 || found == items.end()) reject("this world has no ", kind, " with id ", id);
  return found - items.begin();
}

}  // namespace

World::World(const muslin_world_def& settings) : settings_(settings), bodies_(1) {
  check_settings(settings_);
  backend_ = make_backend(settings_);
}

void World::set_environment(const muslin_environment& environment) {
  checked_vector("gravity", environment.gravity);
  checked_vector("wind", environment.wind);
  require_range("air_density", environment.air_density, 0, kLargestValue);
  require_range("drag_coefficient", environment.drag_coefficient, 0, kLargestValue);
  require_range("air_damping", environment.air_damping, 0, kLargestValue);
  environment_ = environment;
}

size_t World::cloth_index(muslin_cloth_id id) const { return index_of(cloths_, id, "cloth"); }
size_t World::body_index(muslin_body_id id) const { return index_of(bodies_, id, "body"); }

muslin_cloth_id World::add_cloth(const muslin_cloth_def& def, const muslin_fabric& fabric) {
  const Pose pose = checked_pose(def.pose);
  const Vector3 velocity = checked_vector("velocity", def.velocity);
  Cloth cloth{last_id_ + 1, RestShape(def), Fabric(fabric), {}, {}};
  for (const Vector3& point : cloth.rest.points)
    cloth.start.push_back({pose.to_world(point), Vector3::Zero()});
  for (const auto& [a, b] : cloth.rest.edges) cloth.start[a].velocity = cloth.start[b].velocity = velocity;
  cloth.pins.resize(cloth.start.size());
  cloths_.push_back(std::move(cloth));
  layout_changed_ = true;
  return ++last_id_;
}

Cloth& World::cloth_with(muslin_cloth_id id, std::span<const uint32_t> vertices) {
  Cloth& cloth = cloths_[cloth_index(id)];
  for (const uint32_t vertex : vertices) {
    if (vertex >= cloth.pins.size()) {
      reject("vertex ", vertex, " is out of range: the cloth has ", cloth.pins.size(), " vertices");
    }
  }
  return cloth;
}

void World::pin(muslin_cloth_id cloth, std::span<const uint32_t> vertices, muslin_body_id body) {
  Cloth& pinned = cloth_with(cloth, vertices);
  const int holder = body == 0 ? 0 : static_cast<int>(body_index(body));
  const std::vector<VertexMotion> now = cloth_motion(cloth, Read::kPositions);
  for (const uint32_t vertex : vertices) {
    pinned.pins[vertex] = Pin{holder, bodies_[holder].pose.to_local(now[vertex].position)};
  }
  pins_changed_ = true;
}

void World::unpin(muslin_cloth_id cloth, std::span<const uint32_t> vertices) {
  Cloth& pinned = cloth_with(cloth, vertices);
  for (const uint32_t vertex : vertices) pinned.pins[vertex].reset();
  pins_changed_ = true;
}

std::vector<VertexMotion> World::cloth_motion(muslin_cloth_id cloth, Read what) const {
  const size_t index = cloth_index(cloth);
  std::vector<VertexMotion> motions = cloths_[index].start;
  if (simulation_ && index < simulation_->cloth_count()) {
    if (what != Read::kVelocities) simulation_->read_positions(index, motions);
    if (what != Read::kPositions) simulation_->read_velocities(index, motions);
  }
  return motions;
}

muslin_body_id World::add_body(const muslin_body_def& def) {
  require_range("friction", def.friction, 0, 100);
  const Pose pose = checked_pose(def.pose);
  bodies_.push_back({last_id_ + 1, pose, pose, def.friction, {}, {}});
  layout_changed_ = true;
  return ++last_id_;
}

muslin_shape_id World::add_shape(muslin_body_id body, const muslin_shape_def& def) {
  bodies_[body_index(body)].shapes.emplace_back(def);
  layout_changed_ = true;
  return ++last_id_;
}

void World::set_target(muslin_body_id body, const muslin_pose& pose) {
  Body& moved = bodies_[body_index(body)];
  moved.target = checked_pose(pose);
}

void World::prepare_simulation() {
  if (layout_changed_) {
    std::vector<std::vector<VertexMotion>> motions;
    motions.reserve(cloths_.size());
    for (const Cloth& cloth : cloths_) motions.push_back(cloth_motion(cloth.id, Read::kBoth));
    auto fresh = std::make_unique<Simulation>(*backend_, settings_, environment_, cloths_, motions, bodies_);
    for (int stage = 0; simulation_ && stage < kStageCount; ++stage) {
      earlier_nanoseconds_[stage] += simulation_->control().stage_nanoseconds[stage];
    }
    simulation_ = std::move(fresh);
  } else if (pins_changed_) {
    simulation_->set_pins(cloths_);
  }
  layout_changed_ = pins_changed_ = false;
}

void World::step(double seconds) {
  require_range("seconds", seconds, kShortestTime, kLargestValue);
  if (cloths_.empty()) return advance_clock(seconds, 1);
  prepare_simulation();

  // The slack keeps a step that is a whole number of substeps but for rounding from taking one more.
  const Schedule& schedule = simulation_->schedule();
  const double substeps = std::ceil(seconds / schedule.substep * (1 - 1e-5));
  if (substeps > kMostSubsteps) {
    reject("a step of ", seconds, " s needs ", substeps, " substeps, and the limit is ", kMostSubsteps);
  }
  if (!schedule.converges && !std::exchange(warned_unconverged_, true)) {
    warnings_.push_back(text(schedule.sweeps, " iterations in substeps of ", schedule.substep,
                             " s are too few for this fabric and mesh: the cloth will move as if heavier. "
                             "Shorten the substep, or leave both to the library"));
  }
  run_substeps(seconds, static_cast<int>(substeps));
}

void World::run_substeps(double seconds, int substeps) {
  simulation_->start_step(seconds, substeps, environment_, bodies_);
  const Progress& progress = simulation_->control().progress;
  const double start_time = totals_.time;
  const auto account = [&] {
    totals_.substep = seconds / substeps;
    totals_.iterations = simulation_->schedule().sweeps;
    totals_.substep_count += progress.substep;
    totals_.search_count += progress.searches;
    totals_.pair_count = progress.pair_count;
    advance_clock(seconds, static_cast<double>(progress.substep) / substeps);
  };
  try {
    while (progress.outcome == Outcome::kPairsFull) simulation_->resume_step();
    if (progress.outcome == Outcome::kBlownUp) {
      throw Error(
          MUSLIN_SIMULATION_FAILED,
          text("the substep at ", start_time + seconds * progress.substep / substeps,
               " s moved the cloth or a body absurdly far; look for a jump in a pose or a wrong unit"));
    }
  } catch (...) {
    account();
    layout_changed_ = true;  // only positions and velocities can be trusted
    throw;
  }
  account();
  simulation_->read_wrenches(bodies_);
  if (progress.squeezed != 0 && !std::exchange(warned_squeezed_, true)) {
    warnings_.push_back(
        text("from ", start_time + totals_.substep * (progress.squeezed - 1),
             " s, cloth had no room to give way to a moving body, which may have entered it"));
  }
}

void World::advance_clock(double seconds, double share) {
  totals_.time += seconds * share;
  for (Body& body : bodies_) body.pose = share == 1 ? body.target : body.pose_at(share);
}

muslin_world_info World::info() const {
  muslin_world_info info = totals_;
  info.backend = settings_.backend;
  info.solver = MUSLIN_SOLVER_VBD;
  info.thread_count = backend_->thread_count();
  info.device = backend_->device_name().c_str();
  info.warning_count = warnings_.size();
  info.stage_count = kStageCount;
  return info;
}

double World::stage_seconds(Stage stage) const {
  const long long current = simulation_ ? simulation_->control().stage_nanoseconds[stage] : 0;
  return 1e-9 * static_cast<double>(earlier_nanoseconds_.at(stage) + current);
}

}  // namespace muslin
