// Makes a given number of calls on the CUDA backend, for an emulator to count what they cost.
//
// Usage: muslin_gpu_probe save FILE [solver=auto] [cell=0.0175 | garment=SNAPSHOT] [floor=0] [seconds=0]
//                                   [fold=CELL]
//          Runs the scene of data/hanger.json, or a garment on its hanger, on the CPU for so long, and saves
//          a snapshot. floor=1 puts a floor under it. With `fold`, a shirt on a table is folded instead.
//        muslin_gpu_probe step FILE [call=enqueue] [steps=1] [seconds=1/120] [worlds=1] [resets=0]
//                                   [solver=NAME [iterations=N] [linear_iterations=N]] [fold=CELL]
//          Goes on from the snapshot on CUDA, and prints what was done as JSON. The call is enqueue, exchange
//          or step. With a solver, each step is one substep. Before each step but the first, `resets` worlds
//          of the batch are reset and given new fabrics.
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <new>
#include <stdexcept>

#include "bench/gpu/options.h"
#include "bench/gpu/player.h"

namespace {
std::atomic<size_t> host_allocations;
}

// These stand in for the library's too. Inlined, they would look to GCC like a `new` paired with `free`.
[[gnu::noinline]] void* operator new(size_t bytes) {
  ++host_allocations;
  if (void* memory = std::malloc(bytes > 0 ? bytes : 1)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }

namespace muslin::bench {
namespace {

void save(const char* file, Options options) {
  const muslin_world_def settings = settings_for(options.take("solver", "auto"));
  const double cell = options.take("cell", 0);
  const std::string garment = options.take("garment", "");
  const bool floor = options.take("floor", 0) != 0;
  const double seconds = options.take("seconds", 0);
  const double fold = options.take("fold", 0);
  options.refuse_the_rest();
  const Workload scene = fold > 0          ? shirt_fold(fold)
                         : garment.empty() ? shirt_on_hanger(cell)
                                           : garment_on_hanger(garment);
  Player player(floor ? over_floor(scene) : scene, {MUSLIN_BACKEND_CPU}, 1, fold > 0 ? nullptr : &settings);
  const double steps = std::ceil(seconds / kPoseInterval);
  for (int step = 0; step < steps; ++step) player.advance(seconds / steps);
  player.wait();
  check(muslin_snapshot_save(player.snapshot().get(), file));
}

StepCall call_named(const std::string& name) {
  if (name == "enqueue") return StepCall::kEnqueue;
  if (name == "exchange") return StepCall::kExchange;
  if (name == "step") return StepCall::kStep;
  throw std::runtime_error("the call must be enqueue, exchange or step, not " + name);
}

void step(const char* file, Options options) {
  const StepCall call = call_named(options.take("call", "enqueue"));
  const double steps = options.take("steps", 1);
  const double seconds = options.take("seconds", kPoseInterval);
  const auto worlds = static_cast<uint32_t>(options.take("worlds", 1));
  const auto resets = static_cast<uint32_t>(options.take("resets", 0));
  const std::string solver = options.take("solver", "");
  const double fold = options.take("fold", 0);
  muslin_world_def settings{};
  if (!solver.empty()) {
    settings = settings_for(solver);
    settings.fixed_substep = seconds;
    settings.iterations = static_cast<uint32_t>(options.take("iterations", 0));
    settings.linear_iterations = static_cast<uint32_t>(options.take("linear_iterations", 0));
  }
  options.refuse_the_rest();

  Workload scene = shake(load_snapshot(file), HangerScene::kShakeStart);
  if (fold > 0) scene.path = shirt_fold(fold).path;
  Player player(scene, {MUSLIN_BACKEND_CUDA}, worlds, solver.empty() ? nullptr : &settings);
  player.wait();  // the first one makes room for more pairs, by a copy that is no part of a step
  const muslin_world_info before = player.info();
  const size_t allocations_before = host_allocations;
  for (int done = 0; done < steps; ++done) {
    if (done > 0) player.reset_with_new_fabrics(resets);
    player.advance(seconds, call);
  }
  const size_t allocations = host_allocations - allocations_before;
  player.wait();
  const muslin_world_info after = player.info();

  std::cout << "{\"vertices\": " << player.vertex_count() << ", \"bodies\": " << player.body_count()
            << ", \"searches\": " << after.search_count - before.search_count
            << ", \"iterations\": " << after.iteration_count - before.iteration_count
            << ", \"linear_iterations\": " << after.linear_iteration_count - before.linear_iteration_count
            << ", \"host_allocations\": " << allocations << "}\n";
}

}  // namespace
}  // namespace muslin::bench

int main(int argc, char** argv) {
  try {
    const std::string command = argc > 2 ? argv[1] : "";
    if (command != "save" && command != "step")
      throw std::runtime_error("usage: muslin_gpu_probe save|step FILE [NAME=VALUE ...]");
    (command == "save" ? muslin::bench::save : muslin::bench::step)(argv[2], {argv + 3, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "muslin_gpu_probe: " << error.what() << '\n';
    return 1;
  }
  return 0;
}
