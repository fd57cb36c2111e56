#include "src/world.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "src/start_check.h"

namespace muslin {
namespace {

bool is_same(const muslin_environment& a, const muslin_environment& b) {
  const auto values = [](const muslin_environment& e) {
    return std::tuple(std::to_array(e.gravity), std::to_array(e.wind), e.air_density, e.drag_coefficient,
                      e.air_damping, e.lift_coefficient, e.skin_drag_coefficient, e.gust_strength,
                      e.gust_size, e.gust_seed);
  };
  return values(a) == values(b);
}

}  // namespace

World::World(const muslin_world_def& settings, ConstantPool& pool) : pool_(pool) {
  settings_ = settings;
  if (settings.backend == MUSLIN_BACKEND_AUTO)
    settings_.backend = pool.backend().device_index() < 0 ? MUSLIN_BACKEND_CPU : MUSLIN_BACKEND_CUDA;
  settings_.device = pool.backend().device_index();
  totals_.solver = settings_.solver;
}

void World::warn_of_backend(std::string message) {
  warnings_.push_back(message);
  backend_warning_ = std::move(message);
}

muslin_world_def World::with_own_backend(muslin_world_def settings) const {
  settings.backend = settings_.backend;
  settings.simd = settings_.simd;
  settings.thread_count = settings_.thread_count;
  settings.stream = settings_.stream;
  settings.device = settings_.device;
  check_settings(settings);
  return settings;
}

/// What follows from a step wakes nothing: the kernels know it, and steps that are enqueued have to give the
/// same.
void World::mark(Stale stale) {
  stale_ = std::max(stale_, stale);
  if (simulation_ && !is_catching_up_) simulation_->wake();
}

void World::set_solver(const muslin_world_def& settings) {
  const bool may_cross = SpringSettings(settings_).cheap_contact;
  settings_ = with_own_backend(settings);
  if (may_cross && !SpringSettings(settings_).cheap_contact) mark(Stale::kStart);
  totals_.solver = settings_.solver;
  last_seen_[kUnconverged].reset();
  mark(Stale::kLayout);
}

void World::set_environment(const muslin_environment& environment) {
  check_environment(environment);
  if (is_same(environment, scene_.environment)) return;
  if (simulation_) simulation_->wake();
  job_is_current_ = false;
  scene_.environment = environment;
}

void World::ignore_pair(uint32_t first, uint32_t second, bool ignore) {
  const std::vector<Owner> owners = scene_.owners();
  const auto is_cloth = [&](uint32_t id) {
    for (const Owner& owner : owners) {
      if (id != 0 && (id == owner.body || id == owner.shape || id == owner.cloth)) return id == owner.cloth;
    }
    reject("this world has no cloth, body or shape with id ", id);
  };
  const std::array cloth = {is_cloth(first), is_cloth(second)};
  if (!cloth[0] && !cloth[1])
    reject("neither ", first, " nor ", second, " is a cloth, and only cloth collides");
  const std::pair<uint32_t, uint32_t> pair = std::minmax(first, second);
  if (ignore && scene_.ignored.insert(pair).second) mark(Stale::kLayout);
  if (!ignore && scene_.ignored.erase(pair) > 0) mark(Stale::kStart);
}

muslin_cloth_id World::add_cloth(const muslin_cloth_def& def, std::vector<Fabric> fabrics) {
  scene_.cloths.emplace_back(last_id_ + 1, def, std::move(fabrics));
  mark(Stale::kStart);
  return ++last_id_;
}

void World::remove_cloth(muslin_cloth_id cloth) {
  scene_.cloths.erase(scene_.cloths.begin() + static_cast<std::ptrdiff_t>(scene_.cloth_index(cloth)));
  mark(Stale::kLayout);
}

void World::set_fabric(muslin_cloth_id cloth, const Fabric& fabric) {
  Cloth& changed = scene_.cloths[scene_.cloth_index(cloth)];
  changed.set_fabrics(std::vector(changed.fabrics.size(), fabric));
  mark(Stale::kLayout);
}

void World::set_wind(muslin_cloth_id cloth, const float* velocities, uint32_t count) {
  Cloth& blown = scene_.cloths[scene_.cloth_index(cloth)];
  if (velocities == nullptr && count > 0) reject("velocities is a null pointer");
  if (velocities != nullptr && count != blown.pins.size())
    reject("vertex_count is ", count, ", but the cloth has ", blown.pins.size(), " vertices");
  std::vector<Vector3> wind(count);
  for (size_t vertex = 0; vertex < count; ++vertex) {
    wind[vertex] = Eigen::Vector3f::Map(velocities + 3 * vertex).cast<double>();
    if (!(wind[vertex].array().abs() <= kLargestValue).all())
      reject("the wind at vertex ", vertex, " is not finite or is out of range");
  }
  blown.wind = std::move(wind);
  mark(Stale::kHolders);
}

Cloth& World::cloth_with(muslin_cloth_id id, std::span<const uint32_t> vertices) {
  Cloth& cloth = scene_.cloths[scene_.cloth_index(id)];
  for (const uint32_t vertex : vertices) {
    if (vertex >= cloth.pins.size())
      reject("vertex ", vertex, " is out of range: the cloth has ", cloth.pins.size(), " vertices");
  }
  return cloth;
}

void World::pin(muslin_cloth_id cloth, std::span<const uint32_t> vertices, muslin_body_id body) {
  Cloth& pinned = cloth_with(cloth, vertices);
  const Pose& pose = scene_.bodies[scene_.holder_index(body)].pose;
  with_positions(cloth);
  for (const uint32_t vertex : vertices)
    pinned.pins[vertex] = Pin{body, pose.to_local(pinned.motion[vertex].position)};
  mark(Stale::kAnchors);
}

void World::unpin(muslin_cloth_id cloth, std::span<const uint32_t> vertices) {
  Cloth& pinned = cloth_with(cloth, vertices);
  for (const uint32_t vertex : vertices) {
    if (pinned.is_pinned(vertex)) pinned.pins[vertex].reset();
  }
  mark(Stale::kAnchors);
}

muslin_body_id World::add_body(const muslin_body_def& def) {
  scene_.bodies.emplace_back(last_id_ + 1, def);
  mark(Stale::kLayout);
  return ++last_id_;
}

void World::remove_body(muslin_body_id body) {
  scene_.bodies.erase(scene_.bodies.begin() + static_cast<std::ptrdiff_t>(scene_.body_index(body)));
  for (Cloth& cloth : scene_.cloths) {
    for (std::optional<Pin>& pin : cloth.pins) {
      if (pin && pin->body == body) pin.reset();
    }
  }
  for (const Gripper& gripper : scene_.grippers) {
    if (gripper.def.body == body && !gripper.spared.empty()) mark(Stale::kStart);
  }
  std::erase_if(scene_.grippers, [&](const Gripper& gripper) { return gripper.def.body == body; });
  mark(Stale::kLayout);
}

muslin_shape_id World::add_shape(muslin_body_id body, const muslin_shape_def& def) {
  Body& owner = scene_.bodies[scene_.body_index(body)];
  for (const Gripper& gripper : scene_.grippers) {
    if (def.type == MUSLIN_SHAPE_PLANE && gripper.def.pad == body)
      reject("body ", body, " is a gripper's pad, and cloth could never leave a plane");
  }
  owner.shapes.emplace_back(last_id_ + 1, def);
  mark(Stale::kStart);
  return ++last_id_;
}

void World::set_target(muslin_body_id body, const muslin_pose& pose, bool later) {
  Body& moved = scene_.bodies[scene_.body_index(body)];
  if (later) {
    moved.later_target = checked_pose(pose);
  } else {
    moved.target = checked_pose(pose);
  }
}

void World::teleport(muslin_body_id body, const muslin_pose& pose) {
  scene_.bodies[scene_.body_index(body)].teleport(checked_pose(pose));
  for (const Gripper& gripper : scene_.grippers) {
    if (gripper.def.body == body) open(gripper.id);
  }
  mark(Stale::kStart);
}

void World::set_drive(muslin_body_id body, const muslin_drive& drive) {
  std::optional<Dynamics>& dynamics = scene_.bodies[scene_.body_index(body)].dynamics;
  if (!dynamics) reject("body ", body, " has no mass, so it goes where it is told and takes no drive");
  dynamics->set_drive(drive);
  mark(Stale::kHolders);
}

void World::deform(muslin_shape_id shape, const float* vertices, uint32_t count) {
  const auto [body, index] = scene_.shape_index(shape);
  scene_.bodies[body].shapes[index].deform(vertices, count);
  mark(Stale::kAnchors);
}

const Cloth& World::with_positions(muslin_cloth_id cloth) {
  Cloth& found = scene_.cloths[scene_.cloth_index(cloth)];
  if (simulation_) simulation_->read_positions(found);
  return found;
}

const Cloth& World::with_velocities(muslin_cloth_id cloth) {
  Cloth& found = scene_.cloths[scene_.cloth_index(cloth)];
  if (simulation_) simulation_->read_velocities(found);
  return found;
}

void World::read_all_positions() {
  for (const Cloth& cloth : scene_.cloths) with_positions(cloth.id);
}

std::vector<Vector3> World::crossings() {
  read_all_positions();
  return find_cloth_crossings(scene_);
}

std::vector<muslin_contact> World::contacts() const {
  if (!simulation_ || simulation_->control().progress.outcome == Outcome::kBlownUp ||
      simulation_->control().progress.outcome == Outcome::kPairsFull)
    return {};
  std::set<uint32_t> present = {0};
  for (const Owner& owner : scene_.owners()) present.insert({owner.body, owner.cloth});
  std::vector<muslin_contact> contacts = simulation_->read_contacts();
  std::erase_if(contacts, [&](const muslin_contact& contact) {
    return !present.contains(contact.cloth) || !present.contains(contact.other_cloth) ||
           !present.contains(contact.body);
  });
  return contacts;
}

muslin_world_info World::info() const {
  muslin_world_info info = totals_;
  info.backend = settings_.backend;
  info.thread_count = pool_.backend().thread_count();
  info.device = pool_.backend().device_name().c_str();
  info.device_index = settings_.device;
  info.warning_count = warnings_.size();
  info.stage_count = kStageCount;
  info.asleep = simulation_ && simulation_->is_asleep() ? 1 : 0;
  return info;
}

double World::stage_seconds(Stage stage) const {
  const long long current = simulation_ ? simulation_->control().stage_nanoseconds[stage] : 0;
  return 1e-9 * static_cast<double>(earlier_nanoseconds_.at(stage) + current);
}

}  // namespace muslin
