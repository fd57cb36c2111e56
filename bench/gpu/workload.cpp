#include "bench/gpu/workload.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

namespace muslin::bench {
namespace {

muslin_world_def on_the_cpu() {
  muslin_world_def def = settings_for("auto");
  def.backend = MUSLIN_BACKEND_CPU;
  return def;
}

World restored(const Snapshot& snapshot) {
  World world = make_world(on_the_cpu());
  check(muslin_world_restore(world.get(), snapshot.get()));
  return world;
}

const float* landmark(const muslin_mesh* mesh, const muslin_cloth_def& cloth, const std::string& wanted) {
  for (uint32_t index = 0;; ++index) {
    const char* name = nullptr;
    uint32_t vertex = 0;
    check(muslin_mesh_get_landmark(mesh, index, &name, &vertex));
    if (name == wanted) return cloth.positions + size_t{3} * vertex;
  }
}

void add_table(muslin_world* world, double height) {
  auto body = initialised(muslin_body_def_init);
  body.friction = 0.6;
  muslin_body_id table = 0;
  check(muslin_body_create(world, &body, &table));
  auto top = initialised(muslin_shape_def_init);
  top.type = MUSLIN_SHAPE_PLANE;
  top.center[2] = height;
  check(muslin_body_add_shape(world, table, &top, nullptr));
}

void grasp(muslin_world* world, muslin_body_id hand, const float* point) {
  auto def = initialised(muslin_gripper_def_init);
  def.body = hand;
  std::copy_n(point, 3, def.point);
  def.radius = 0.03;
  def.compliance = 0.02;
  muslin_gripper_id gripper = 0;
  check(muslin_gripper_create(world, &def, &gripper));
  check(muslin_gripper_close(world, gripper));
}

}  // namespace

muslin_world_def settings_for(const std::string& solver) {
  auto def = initialised(muslin_world_def_init);
  def.max_substep = 1.0 / 600;
  if (solver == "vbd") {
    def.solver = MUSLIN_SOLVER_VBD;
  } else if (solver == "pd") {
    def.solver = MUSLIN_SOLVER_PD;
  } else if (solver != "auto") {
    throw std::runtime_error("the solver must be vbd, pd or auto, not " + solver);
  }
  return def;
}

World make_world(const muslin_world_def& def) {
  muslin_world* world = nullptr;
  check(muslin_world_create(&def, &world));
  return {world, muslin_world_destroy};
}

std::vector<uint32_t> ids_of(const muslin_world* world, muslin_kind kind) {
  uint32_t count = 0;
  check(muslin_world_get_ids(world, kind, nullptr, 0, &count));
  std::vector<uint32_t> ids(count);
  check(muslin_world_get_ids(world, kind, ids.data(), count, &count));
  return ids;
}

std::vector<float> positions_of(muslin_world* world) {
  std::vector<float> all;
  for (const muslin_cloth_id cloth : ids_of(world, MUSLIN_KIND_CLOTH)) {
    auto info = initialised(muslin_cloth_info_init);
    check(muslin_cloth_get_info(world, cloth, &info));
    const size_t first = all.size();
    all.resize(first + size_t{3} * info.vertex_count);
    check(muslin_cloth_get_positions(world, cloth, all.data() + first, info.vertex_count));
  }
  return all;
}

Snapshot snapshot_of(muslin_world* world) {
  muslin_snapshot* snapshot = nullptr;
  check(muslin_snapshot_create(world, &snapshot));
  return {snapshot, muslin_snapshot_destroy};
}

Snapshot load_snapshot(const std::string& path) {
  muslin_snapshot* snapshot = nullptr;
  check(muslin_snapshot_load(path.c_str(), &snapshot));
  return {snapshot, muslin_snapshot_destroy};
}

Workload shake(Snapshot start, double from) {
  constexpr double kLength = HangerScene::kShakeEnd - HangerScene::kShakeStart;
  const auto path = [=](double time, uint32_t index) {
    const double phase = std::numbers::pi * std::clamp(time - from, 0.0, kLength);
    const double reach = 0.05 * std::sin(2 * phase) * std::pow(std::sin(phase / kLength), 2);
    return std::array{reach * std::cos(index), reach * std::sin(index), 0.0};
  };
  return {std::move(start), path, from, from + kLength};
}

Workload shirt_on_hanger(double cell) {
  return shake(snapshot_of(HangerScene(on_the_cpu(), cell).world()), HangerScene::kShakeStart);
}

Workload garment_on_hanger(const std::string& path) {
  const Snapshot garment = load_snapshot(path);
  return shake(garment, std::max(info_of(restored(garment).get()).time, HangerScene::kShakeStart));
}

Workload over_floor(Workload workload) {
  constexpr double kDrop = 0.1;  // [m]
  const World world = restored(workload.start);
  const std::vector<float> positions = positions_of(world.get());
  float lowest = HUGE_VALF;
  for (size_t z = 2; z < positions.size(); z += 3) lowest = std::min(lowest, positions[z]);
  add_table(world.get(), lowest - kDrop);
  workload.start = snapshot_of(world.get());
  return workload;
}

Workload shirt_fold(double cell) {
  constexpr double kLiftAt = 0.25;     // [s]
  constexpr double kCarryTime = 2;     // [s]
  constexpr double kRestTime = 0.5;    // [s]
  constexpr double kArcHeight = 0.25;  // [m]
  constexpr double kEndHeight = 0.02;  // [m]

  auto shirt = initialised(muslin_tshirt_def_init);
  shirt.posture = MUSLIN_POSTURE_FLAT;
  shirt.cell = cell;
  muslin_mesh* mesh = nullptr;
  check(muslin_mesh_create_tshirt(&shirt, &mesh));
  const std::unique_ptr<muslin_mesh, void (*)(muslin_mesh*)> mesh_owner(mesh, muslin_mesh_destroy);
  auto cloth = initialised(muslin_cloth_def_init);
  check(muslin_mesh_fill_cloth_def(mesh, &cloth));

  const World owner = make_world(on_the_cpu());
  muslin_world* world = owner.get();
  muslin_cloth_id id = 0;
  check(muslin_cloth_create(world, &cloth, &id));
  const auto body = initialised(muslin_body_def_init);
  muslin_body_id hand = 0;
  check(muslin_body_create(world, &body, &hand));
  add_table(world, -0.001);
  for (const char* corner : {"hem_left", "hem_right"}) grasp(world, hand, landmark(mesh, cloth, corner));

  const double length = landmark(mesh, cloth, "shoulder_left")[1] - landmark(mesh, cloth, "hem_left")[1];
  const auto path = [length](double time, uint32_t /*index*/) {
    const double angle = std::numbers::pi * std::clamp((time - kLiftAt) / kCarryTime, 0.0, 1.0);
    const double share = (1 - std::cos(angle)) / 2;
    return std::array{0.0, length * share, kArcHeight * std::pow(std::sin(angle), 2) + kEndHeight * share};
  };
  return {snapshot_of(world), path, kLiftAt, kLiftAt + kCarryTime + kRestTime};
}

}  // namespace muslin::bench
