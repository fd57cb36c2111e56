// Benchmarks of the hanger scene, with each solver, on every backend and instruction set that this machine
// has.
//
//   scene/...    Time is wall time for each simulated second, over the whole six. The counters
//                `iterations` and `pcg` are means for a substep.
//   substep/...  Time is that of a substep during the shake. The counters share it out among the stages.
//   model/...    Time is wall time for each simulated second of bench/models.h, on one thread or on CUDA.
//   wait/...     Time is that of one call, and of a substep after it if it changes the world.
//
// In the first two, next in a name comes vbd, pd, or pd_4x10, which has 4 outer iterations of 10 PCG
// iterations each. The CPU column is not divided in this way: it is the main thread's time for the whole
// benchmark.
#include <benchmark/benchmark.h>

#include <exception>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "bench/hanger_scene.h"
#include "bench/models.h"
#include "bench/waits.h"

namespace muslin::bench {
namespace {

struct Setup {
  std::string name;
  muslin_world_def def;
};

bool runs_here(const muslin_world_def& def) {
  muslin_world* world = nullptr;
  const muslin_status status = muslin_world_create(&def, &world);
  muslin_world_destroy(world);
  if (status == MUSLIN_BACKEND_UNAVAILABLE) return false;
  check(status);
  return true;
}

void add_devices(const std::string& prefix, muslin_world_def def, std::vector<Setup>& all) {
  def.backend = MUSLIN_BACKEND_CUDA;
  if (runs_here(def)) all.push_back({prefix + "/cuda", def});
  def.backend = MUSLIN_BACKEND_CPU;
  for (const auto& [name, simd] :
       {std::pair{"avx512", MUSLIN_SIMD_AVX512}, std::pair{"avx2", MUSLIN_SIMD_AVX2},
        std::pair{"baseline", MUSLIN_SIMD_BASELINE}}) {
    def.simd = simd;
    for (const uint32_t threads : {1U, 2U}) {
      def.thread_count = threads;
      if (runs_here(def)) all.push_back({prefix + "/" + name + "/threads:" + std::to_string(threads), def});
    }
  }
}

std::vector<Setup> setups() {
  std::vector<Setup> all;
  auto def = initialised(muslin_world_def_init);
  def.solver = MUSLIN_SOLVER_VBD;
  add_devices("vbd", def, all);
  def.solver = MUSLIN_SOLVER_PD;
  add_devices("pd", def, all);
  def.iterations = 4;
  def.linear_iterations = 10;
  add_devices("pd_4x10", def, all);
  return all;
}

void whole_scene(benchmark::State& state, const muslin_world_def& def) {
  for ([[maybe_unused]] const auto iteration : state) {
    HangerScene scene(def);
    state.SetIterationTime(scene.run_until(HangerScene::kEnd) / HangerScene::kEnd);
    const muslin_world_info info = scene.info();
    const auto substeps = static_cast<double>(info.substep_count);
    state.counters["substeps"] = substeps;
    state.counters["searches"] = static_cast<double>(info.search_count);
    state.counters["iterations"] = static_cast<double>(info.iteration_count) / substeps;
    state.counters["pcg"] = static_cast<double>(info.linear_iteration_count) / substeps;
    state.SetLabel(info.device);
  }
}

void substep_stages(benchmark::State& state, const muslin_world_def& def) {
  for ([[maybe_unused]] const auto iteration : state) {
    HangerScene scene(def);
    scene.run_until(HangerScene::kShakeStart);
    const uint64_t substeps_before = scene.info().substep_count;
    const auto stages_before = scene.stage_seconds();
    const double wall = scene.run_until(HangerScene::kShakeEnd);
    const auto substeps = static_cast<double>(scene.info().substep_count - substeps_before);
    state.SetIterationTime(wall / substeps);
    for (const auto& [name, seconds] : scene.stage_seconds()) {
      state.counters[name] = (seconds - stages_before.at(name)) / substeps;
    }
  }
}

std::vector<Setup> model_setups() {
  std::vector<Setup> all;
  for (auto [name, def] : cloth_models()) {
    def.backend = MUSLIN_BACKEND_CUDA;
    if (runs_here(def)) all.push_back({name + "/cuda", def});
    def.backend = MUSLIN_BACKEND_CPU;
    def.thread_count = 1;
    all.push_back({name + "/cpu", def});
  }
  return all;
}

void one_model(benchmark::State& state, const muslin_world_def& def) {
  for ([[maybe_unused]] const auto iteration : state) {
    const auto [wall, info] = drape_over_ball(def);
    state.SetIterationTime(wall / info.time);
    state.counters["substeps"] = static_cast<double>(info.substep_count) / info.time;
  }
}

void add(const std::string& family, void (*body)(benchmark::State&, const muslin_world_def&),
         benchmark::TimeUnit unit, const std::vector<Setup>& all = setups()) {
  for (const Setup& setup : all) {
    benchmark::RegisterBenchmark((family + "/" + setup.name).c_str(), body, setup.def)
        ->UseManualTime()
        ->Iterations(1)
        ->Unit(unit);
  }
}

}  // namespace
}  // namespace muslin::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  try {
    muslin::bench::add("scene", muslin::bench::whole_scene, benchmark::kMillisecond);
    muslin::bench::add("substep", muslin::bench::substep_stages, benchmark::kMicrosecond);
    muslin::bench::add("model", muslin::bench::one_model, benchmark::kMillisecond,
                       muslin::bench::model_setups());
    muslin::bench::add_waits();
    benchmark::RunSpecifiedBenchmarks();
  } catch (const std::exception& error) {
    std::cerr << "muslin_bench: " << error.what() << '\n';
    return 1;
  }
  benchmark::Shutdown();
  return 0;
}
