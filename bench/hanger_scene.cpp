#include "bench/hanger_scene.h"

#include <chrono>
#include <cmath>
#include <numbers>
#include <stdexcept>

namespace muslin::bench {
namespace {

constexpr double kPoseRate = 120;  // [Hz]

/// 5 cm at 1 Hz, under an envelope that starts and ends at rest.
double sway(double time) {
  if (time <= HangerScene::kShakeStart || time >= HangerScene::kShakeEnd) return 0;
  const double phase = std::numbers::pi * (time - HangerScene::kShakeStart);
  const double envelope = std::sin(phase / (HangerScene::kShakeEnd - HangerScene::kShakeStart));
  return 0.05 * std::sin(2 * phase) * envelope * envelope;
}

}  // namespace

void check(muslin_status status) {
  if (status != MUSLIN_OK) throw std::runtime_error(muslin_last_error());
}

HangerScene::HangerScene(muslin_world_def def, double cell) {
  def.max_substep = 1.0 / 600;
  muslin_world* world = nullptr;
  check(muslin_world_create(&def, &world));
  world_.reset(world);
  add_shirt(cell);
  add_hanger();
}

void HangerScene::add_shirt(double cell) {
  auto shirt = initialised(muslin_tshirt_def_init);
  if (cell > 0) shirt.cell = cell;
  muslin_mesh* mesh = nullptr;
  check(muslin_mesh_create_tshirt(&shirt, &mesh));
  const std::unique_ptr<muslin_mesh, void (*)(muslin_mesh*)> owner(mesh, muslin_mesh_destroy);
  auto def = initialised(muslin_cloth_def_init);
  check(muslin_mesh_fill_cloth_def(mesh, &def));
  vertex_count_ = def.vertex_count;
  muslin_cloth_id cloth = 0;
  check(muslin_cloth_create(world_.get(), &def, &cloth));
}

void HangerScene::add_hanger() {
  auto body = initialised(muslin_body_def_init);
  body.friction = 0.3;
  check(muslin_body_create(world_.get(), &body, &hanger_));
  const auto hanger = initialised(muslin_hanger_def_init);
  uint32_t count = 0;
  check(muslin_hanger_get_shape_count(&hanger, &count));
  for (uint32_t i = 0; i < count; ++i) {
    auto shape = initialised(muslin_shape_def_init);
    check(muslin_hanger_get_shape(&hanger, i, &shape));
    check(muslin_body_add_shape(world_.get(), hanger_, &shape, nullptr));
  }
}

double HangerScene::run_until(double time) {
  const auto start = std::chrono::steady_clock::now();
  while (poses_given_ < std::lround(time * kPoseRate)) {
    const double x = sway(static_cast<double>(++poses_given_) / kPoseRate);
    const muslin_pose pose{.position = {x, 0, 0}, .orientation = {1, 0, 0, 0}};
    check(muslin_body_set_pose(world_.get(), hanger_, &pose));
    check(muslin_world_step(world_.get(), 1 / kPoseRate));
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

muslin_world_info info_of(const muslin_world* world) {
  auto info = initialised(muslin_world_info_init);
  check(muslin_world_get_info(world, &info));
  return info;
}

StageTimes stage_seconds_of(const muslin_world* world) {
  StageTimes stages;
  const uint32_t count = info_of(world).stage_count;
  for (uint32_t i = 0; i < count; ++i) {
    const char* name = nullptr;
    double seconds = 0;
    check(muslin_world_get_stage(world, i, &name, &seconds));
    stages[name] = seconds;
  }
  return stages;
}

}  // namespace muslin::bench
