#include "bench/waits.h"

#include <benchmark/benchmark.h>

#include <array>
#include <utility>

#include "bench/hanger_scene.h"

namespace muslin::bench {
namespace {

using Snapshot = std::unique_ptr<muslin_snapshot, void (*)(muslin_snapshot*)>;

/// A change reaches the solver in the step after it.
void take_substep(const HangerScene& scene) { check(muslin_world_step(scene.world(), 1e-4)); }

HangerScene started_scene(double cell) {
  auto def = initialised(muslin_world_def_init);
  def.backend = MUSLIN_BACKEND_CPU;
  def.thread_count = 1;
  HangerScene scene(def, cell);
  take_substep(scene);
  return scene;
}

Snapshot snapshot_of(const HangerScene& scene) {
  muslin_snapshot* snapshot = nullptr;
  check(muslin_snapshot_create(scene.world(), &snapshot));
  return {snapshot, muslin_snapshot_destroy};
}

void start(benchmark::State& state, double cell) {
  for ([[maybe_unused]] const auto iteration : state) started_scene(cell);
}

void add_body(benchmark::State& state, double cell) {
  const HangerScene scene = started_scene(cell);
  const auto def = initialised(muslin_body_def_init);
  for ([[maybe_unused]] const auto iteration : state) {
    muslin_body_id body = 0;
    check(muslin_body_create(scene.world(), &def, &body));
    take_substep(scene);
  }
}

void close_gripper(benchmark::State& state, double cell) {
  const HangerScene scene = started_scene(cell);
  auto def = initialised(muslin_gripper_def_init);
  def.body = scene.hanger();
  def.radius = 0.1;
  muslin_gripper_id gripper = 0;
  check(muslin_gripper_create(scene.world(), &def, &gripper));
  take_substep(scene);
  for ([[maybe_unused]] const auto iteration : state) {
    check(muslin_gripper_close(scene.world(), gripper));
    take_substep(scene);
  }
}

void take_snapshot(benchmark::State& state, double cell) {
  const HangerScene scene = started_scene(cell);
  for ([[maybe_unused]] const auto iteration : state) snapshot_of(scene);
}

void restore(benchmark::State& state, double cell) {
  const HangerScene scene = started_scene(cell);
  const Snapshot snapshot = snapshot_of(scene);
  for ([[maybe_unused]] const auto iteration : state) {
    check(muslin_world_restore(scene.world(), snapshot.get()));
    take_substep(scene);
  }
}

}  // namespace

void add_waits() {
  using Named = std::pair<std::string, void (*)(benchmark::State&, double)>;
  const std::array<Named, 5> waits = {{{"start", start},
                                       {"add_body", add_body},
                                       {"close_gripper", close_gripper},
                                       {"snapshot", take_snapshot},
                                       {"restore", restore}}};
  for (const auto& [name, body] : waits) {
    for (const auto& [size, cell] : {std::pair{"/small", 0.019}, std::pair{"/large", 0.0065}}) {
      benchmark::RegisterBenchmark(("wait/" + name + size).c_str(), body, cell)
          ->Iterations(5)
          ->Unit(benchmark::kMillisecond);
    }
  }
}

}  // namespace muslin::bench
