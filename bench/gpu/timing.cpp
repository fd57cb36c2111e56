// Times one scene on CUDA and on the CPU, and prints a row of a Markdown table. The status is 1 if the two
// backends' positions differ.
//
// Usage: muslin_gpu_timing device | heading
//        muslin_gpu_timing SCENE SOLVER SECONDS [tiny]
//
// SCENE is shirt, fold, large, batch, or a snapshot of a garment on a hanger. The run is cut short to fit
// about SECONDS of wall time. `tiny` takes a few steps on a coarse mesh.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <stdexcept>

#include "bench/gpu/player.h"

namespace muslin::bench {
namespace {

constexpr int kStepsBetweenWaits = 8;
constexpr int kTinySteps = 2;
constexpr double kTinyCell = 0.055;

struct Case {
  std::string title;
  Workload workload;
  uint32_t worlds = 1;
  std::string mark = {};
};

Case case_named(const std::string& name, bool tiny) {
  const auto cell = [&](double full) { return tiny ? kTinyCell : full; };
  const std::string real_time = "1.67 ms, which is real time, on an H100";
  if (name == "shirt") return {"Shirt on a hanger", shirt_on_hanger(cell(0.0175))};
  if (name == "fold")
    return {"Fold", shirt_fold(cell(0.0082)), 1,
            "1.8 ms, reported for Offset Geometric Contact on an RTX 4090"};
  if (name == "large") return {"Fine shirt on a hanger", shirt_on_hanger(cell(0.0045)), 1, real_time};
  if (name == "batch")
    return {"Batch of shirts on hangers", shirt_on_hanger(cell(0.0305)), tiny ? 4U : 1024U};

  const Snapshot garment = load_snapshot(name);
  const double now = Player(shake(garment, 0), MUSLIN_BACKEND_CPU).time();
  return {"Given garment on a hanger", shake(garment, now), 1, real_time + ", at 45,000 vertices"};
}

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

struct Lap {
  int steps = 0;
  double seconds = 0;

  [[nodiscard]] double per_simulated_second() const { return seconds / (steps * kPoseInterval); }
};

/// Takes `steps`, or stops at the first wait after `limit` seconds.
Lap play(Player& player, int steps, int steps_between_waits, double limit) {
  const Stopwatch watch;
  Lap lap;
  while (lap.steps < steps) {
    player.advance(kPoseInterval);
    if (++lap.steps % steps_between_waits != 0 && lap.steps < steps) continue;
    player.wait();
    lap.seconds = watch.seconds();
    if (lap.seconds > limit) break;
  }
  return lap;
}

int steps_in(double seconds) { return static_cast<int>(std::lround(seconds / kPoseInterval)); }

std::string device_name() {
  auto def = initialised(muslin_world_def_init);
  def.backend = MUSLIN_BACKEND_CUDA;
  const HangerScene scene(def, kTinyCell);
  return scene.info().device;
}

/// Returns whether both backends gave the same bits.
bool time_case(Case timed, const muslin_world_def& settings, double limit, bool tiny) {
  const Stopwatch watch;
  Workload& workload = timed.workload;
  {
    Player lead_in(workload, MUSLIN_BACKEND_CUDA, 1, &settings);
    const int lead_steps = tiny ? 1 : std::max(steps_in(workload.from - lead_in.time()), 1);
    play(lead_in, lead_steps, kStepsBetweenWaits, limit / 3);
    workload.start = lead_in.snapshot();
  }
  Player cpu(workload, MUSLIN_BACKEND_CPU, timed.worlds);
  Player gpu(workload, MUSLIN_BACKEND_CUDA, timed.worlds);
  for (Player* player : {&cpu, &gpu}) play(*player, 1, 1, limit);  // the first step allocates
  const double from = gpu.time();
  const int steps = tiny ? kTinySteps : steps_in(workload.until - from);

  // The CPU seldom gets to the end, so the ratio is over the steps that it did take.
  const Lap on_cpu = play(cpu, steps, 1, (limit - watch.seconds()) / 3);
  const Lap shared = play(gpu, on_cpu.steps, kStepsBetweenWaits, HUGE_VAL);
  const bool same = cpu.positions() == gpu.positions();
  const Lap rest = play(gpu, steps - shared.steps, kStepsBetweenWaits, limit - watch.seconds());
  const double cost = Lap{shared.steps + rest.steps, shared.seconds + rest.seconds}.per_simulated_second();

  const muslin_world_info info = gpu.info();
  const bool emulated = std::string(info.device).find("emulation") != std::string::npos;
  const std::string copies = timed.worlds > 1 ? std::to_string(timed.worlds) + " × " : "";
  std::printf("| %s%s | %s%u | %s | %.2f–%.2f s | %.3f ms | %.3f s ", timed.title.c_str(),
              emulated ? " (emulation)" : "", copies.c_str(), gpu.vertex_count(),
              info.solver == MUSLIN_SOLVER_VBD ? "VBD" : "PD", from, gpu.time(), cost * 1000 / 600, cost);
  std::printf("| %.3f s (%s, threads: %u, until %.2f s) | %.3g | %s | %s |\n", on_cpu.per_simulated_second(),
              cpu.info().device, cpu.info().thread_count, cpu.time(), on_cpu.seconds / shared.seconds,
              same ? "yes" : "**no**", tiny || emulated ? "" : timed.mark.c_str());
  return same;
}

bool run(const std::vector<std::string>& arguments) {
  if (arguments == std::vector<std::string>{"device"}) return std::puts(device_name().c_str()) >= 0;
  if (arguments == std::vector<std::string>{"heading"}) {
    return std::puts(
               "| Scene | Vertices | Solver | Part timed | For 1/600 s | For a simulated second "
               "| The same on the CPU | CPU ÷ CUDA | Same bits | Mark |\n"
               "|---|---|---|---|---|---|---|---|---|---|") >= 0;
  }
  const bool tiny = arguments.size() == 4 && arguments[3] == "tiny";
  if (arguments.size() != 3 && !tiny)
    throw std::runtime_error("usage: muslin_gpu_timing device | heading | SCENE SOLVER SECONDS [tiny]");
  return time_case(case_named(arguments[0], tiny), settings_for(arguments[1]), std::stod(arguments[2]), tiny);
}

}  // namespace
}  // namespace muslin::bench

int main(int argc, char** argv) {
  try {
    return muslin::bench::run({argv + 1, argv + argc}) ? 0 : 1;
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "muslin_gpu_timing: %s\n", error.what()));
    return 2;
  }
}
