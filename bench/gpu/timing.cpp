// Times one scene on CUDA and on the CPU, and prints rows of Markdown tables, each after its table's name:
// "times" or "stages". The status is 1 if the two backends' positions differ.
//
// Usage: muslin_gpu_timing device | headings
//        muslin_gpu_timing SCENE [solver=auto] [seconds=30] [threads=0] [tiny=0] [garment=SNAPSHOT]
//                                [worlds=1] [resets=0]
//
// SCENE is hanger, shirt, large, fold or batch. `hanger` is the shirt's whole job, compared after every wait;
// the others time their busy part. The run is cut short to fit about `seconds` of wall time. `garment`
// replaces the generated shirt, `resets` worlds get new fabrics before each step, and tiny=1 takes a few
// steps on coarse meshes.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <stdexcept>

#include "bench/gpu/options.h"
#include "bench/gpu/player.h"

namespace muslin::bench {
namespace {

constexpr int kStepsBetweenWaits = 8;
constexpr int kTinySteps = 2;
constexpr double kTinyCell = 0.055;
constexpr double kTick = 1.0 / 600;     // [s]
constexpr double kFastestShake = 0.95;  // after the shake's start [s]

struct Settings {
  explicit Settings(Options options)
      : solver(settings_for(options.take("solver", "auto"))),
        limit(options.take("seconds", 30)),
        cpu{MUSLIN_BACKEND_CPU, static_cast<uint32_t>(options.take("threads", 0))},
        tiny(options.take("tiny", 0) != 0),
        garment(options.take("garment", "")),
        worlds(static_cast<uint32_t>(options.take("worlds", 1))),
        resets(static_cast<uint32_t>(options.take("resets", 0))) {
    options.refuse_the_rest();
  }

  [[nodiscard]] double cell(double full) const { return tiny ? kTinyCell : full; }
  [[nodiscard]] Workload on_hanger(double full_cell) const {
    return garment.empty() ? shirt_on_hanger(cell(full_cell)) : garment_on_hanger(garment);
  }

  muslin_world_def solver;
  double limit;
  Machine cpu;
  bool tiny;
  std::string garment;
  uint32_t worlds;
  uint32_t resets;
};

struct Case {
  std::string title;
  Workload workload;
  std::string mark = {};
};

Case case_named(const std::string& name, const Settings& settings) {
  if (name == "hanger") return {"Shaken hanger", settings.on_hanger(0.0175)};
  if (name == "shirt") return {"Small shirt on a hanger", settings.on_hanger(0.0175)};
  if (name == "large")
    return {"Large shirt over a floor", over_floor(settings.on_hanger(0.0045)),
            "1.67 ms, which is real time, on an H100 at 45,000 vertices"};
  if (name == "fold")
    return {"Fold", shirt_fold(settings.cell(0.0082)),
            "1.8 ms, reported for Offset Geometric Contact on an RTX 4090"};
  if (name != "batch") throw std::runtime_error("no scene is called " + name);
  std::string title = "Batch of " + std::to_string(settings.worlds);
  if (settings.resets > 0) title += ", " + std::to_string(settings.resets) + " reset in each step";
  return {title, settings.on_hanger(0.0305)};
}

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A player, with what the steps after its first have taken. The first step allocates.
class TimedPlayer {
 public:
  TimedPlayer(const Workload& workload, Machine machine, const Settings& settings)
      : player_(workload, machine, settings.worlds), resets_(settings.resets) {
    player_.advance(kPoseInterval);
    player_.wait();
    stages_before_ = player_.stage_seconds();
  }

  /// Takes so many steps, and waits for them.
  void play(int steps) {
    const Stopwatch watch;
    for (int step = 0; step < steps; ++step) {
      player_.reset_with_new_fabrics(resets_);
      player_.advance(kPoseInterval);
    }
    player_.wait();
    steps_ += steps;
    seconds_ += watch.seconds();
  }

  [[nodiscard]] const Player& player() const { return player_; }
  [[nodiscard]] int steps() const { return steps_; }
  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] double simulated() const { return steps_ * kPoseInterval; }
  [[nodiscard]] double cost() const { return seconds_ / simulated(); }

  void print_stages(const std::string& scene, const char* backend) const {
    std::printf("stages | %s | %s |", scene.c_str(), backend);
    for (const auto& [name, seconds] : player_.stage_seconds())
      std::printf(" %.1f |", 1e6 * (seconds - stages_before_.at(name)) * kTick / simulated());
    std::printf("\n");
  }

 private:
  Player player_;
  uint32_t resets_;
  StageTimes stages_before_;
  int steps_ = 0;
  double seconds_ = 0;
};

int steps_in(double seconds) { return static_cast<int>(std::lround(seconds / kPoseInterval)); }

std::string device_name() {
  auto def = initialised(muslin_world_def_init);
  def.backend = MUSLIN_BACKEND_CUDA;
  return info_of(make_world(def).get()).device;
}

bool is_emulated() { return device_name().find("emulation") != std::string::npos; }

bool same_bits(const Player& one, const Player& other) {
  const std::vector<float> a = one.positions();
  const std::vector<float> b = other.positions();
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(float)) == 0;
}

/// The workload with the given solver, after one step at least. It is played up to the time `until`, or to
/// the first wait after `limit` seconds.
Workload lead_in(Workload workload, Machine machine, const Settings& settings, double until, double limit) {
  const Stopwatch watch;
  Player player(workload, machine, 1, &settings.solver);
  const int steps = std::max(steps_in(until - player.time()), 1);
  for (int step = 1; step <= steps; ++step) {
    player.advance(kPoseInterval);
    if (step % kStepsBetweenWaits != 0) continue;
    player.wait();
    if (watch.seconds() > limit) break;
  }
  player.wait();
  workload.start = player.snapshot();
  return workload;
}

/// Both backends take the same steps until `done()`, or until their bits differ, which gives false.
template <class Done>
bool play_both(TimedPlayer& gpu, TimedPlayer& cpu, int steps, Done done) {
  bool same = true;
  do {
    // The CPU may take seconds for a step of a large batch, so the rounds start short.
    const int round = std::min({kStepsBetweenWaits, gpu.steps() + 1, steps - gpu.steps()});
    cpu.play(round);
    gpu.play(round);
    same = same_bits(gpu.player(), cpu.player());
  } while (same && gpu.steps() < steps && !done());
  return same;
}

void print_rows(const Case& timed, const TimedPlayer& gpu, const TimedPlayer& cpu, double ratio, bool same) {
  const Player& player = gpu.player();
  const std::string scene = timed.title + (is_emulated() ? " (emulation)" : "") + " | " +
                            (player.info().solver == MUSLIN_SOLVER_VBD ? "VBD" : "PD");
  std::printf("times | %s | %u | %.2f–%.2f s | %.3f ms | %.3f s ", scene.c_str(), player.vertex_count(),
              player.time() - gpu.simulated(), player.time(), 1000 * gpu.cost() * kTick, gpu.cost());
  const muslin_world_info on_cpu = cpu.player().info();
  std::printf("| %.3f s (%s, threads: %u, until %.2f s) | %.3g | %s | %s |\n", cpu.cost(), on_cpu.device,
              on_cpu.thread_count, cpu.player().time(), ratio, same ? "yes" : "**no**", timed.mark.c_str());
  gpu.print_stages(scene, "CUDA");
  cpu.print_stages(scene, "CPU");
}

/// Returns whether both backends gave the same bits.
bool time_case(const std::string& name, const Settings& settings) {
  const Stopwatch watch;
  const bool whole = name == "hanger";
  const bool emulated = is_emulated();
  Case timed = case_named(name, settings);
  if (settings.tiny || emulated) timed.mark.clear();

  double from = timed.workload.from;
  double until = timed.workload.until;
  if (whole) {
    until += HangerScene::kEnd - HangerScene::kShakeEnd;
    from = settings.tiny ? from + kFastestShake : 0;
  } else if (settings.tiny) {
    from = 0;
  }
  const Machine cuda{MUSLIN_BACKEND_CUDA};
  const Machine leader = emulated || whole ? Machine{MUSLIN_BACKEND_CPU} : cuda;
  const Workload workload = lead_in(timed.workload, leader, settings, from, settings.limit / 3);
  TimedPlayer cpu(workload, settings.cpu, settings);
  TimedPlayer gpu(workload, cuda, settings);
  const int steps = settings.tiny ? kTinySteps : steps_in(until - gpu.player().time());

  // The CPU seldom gets to the end of a benchmark, so the ratio is over the steps that it did take.
  const double cpu_limit = whole ? settings.limit : (settings.limit + watch.seconds()) / 2;
  const bool same = play_both(gpu, cpu, steps, [&] { return watch.seconds() > cpu_limit; });
  const double ratio = cpu.seconds() / gpu.seconds();
  while (same && gpu.steps() < steps && watch.seconds() < settings.limit)
    gpu.play(std::min(kStepsBetweenWaits, steps - gpu.steps()));
  if (whole && gpu.steps() < steps) timed.title += ", cut short";
  print_rows(timed, gpu, cpu, ratio, same);
  return same;
}

void print_headings() {
  std::printf(
      "times | Scene | Solver | Vertices of a world | Part timed | For 1/600 s | For a simulated second "
      "| The same on the CPU | CPU ÷ CUDA | Same bits | Mark |\n"
      "times |---|---|---|---|---|---|---|---|---|---|\n");
  auto def = initialised(muslin_world_def_init);
  def.backend = MUSLIN_BACKEND_CPU;
  std::string names = "| Scene | Solver | Backend |";
  std::string rule = "|---|---|---|";
  for (const auto& stage : stage_seconds_of(make_world(def).get())) {
    names += " " + stage.first + " |";
    rule += "---|";
  }
  std::printf("stages %s\nstages %s\n", names.c_str(), rule.c_str());
}

}  // namespace
}  // namespace muslin::bench

int main(int argc, char** argv) {
  using namespace muslin::bench;
  try {
    if (argc < 2)
      throw std::runtime_error("usage: muslin_gpu_timing device | headings | SCENE [NAME=VALUE ...]");
    const std::string command = argv[1];
    const Settings settings({argv + 2, argv + argc});
    if (command == "device") {
      std::puts(device_name().c_str());
    } else if (command == "headings") {
      print_headings();
    } else if (!time_case(command, settings)) {
      return 1;
    }
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "muslin_gpu_timing: %s\n", error.what()));
    return 2;
  }
  return 0;
}
