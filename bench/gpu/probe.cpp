// Makes a given number of calls on the CUDA backend, for an emulator to count what they cost.
//
// Usage: muslin_gpu_probe save FILE [solver=auto] [cell=0.0175] [seconds=0]
//          Runs the scene of data/hanger.json on the CPU for so long, and saves a snapshot.
//        muslin_gpu_probe step FILE [call=enqueue] [steps=1] [seconds=1/120] [worlds=1]
//                                   [solver=NAME [iterations=N] [linear_iterations=N]]
//          Goes on from the snapshot on CUDA, and prints what was done as JSON. The call is enqueue, exchange
//          or step. With a solver, each step is one substep.
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <new>
#include <stdexcept>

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

class Options {
 public:
  Options(char** first, char** end) {
    for (const std::string& word : std::vector<std::string>(first, end)) {
      const size_t equals = word.find('=');
      if (equals == std::string::npos) throw std::runtime_error("expected NAME=VALUE, not " + word);
      values_[word.substr(0, equals)] = word.substr(equals + 1);
    }
  }

  std::string take(const std::string& name, const std::string& otherwise) {
    auto entry = values_.extract(name);
    return entry ? entry.mapped() : otherwise;
  }
  double take(const std::string& name, double otherwise) {
    auto entry = values_.extract(name);
    return entry ? std::stod(entry.mapped()) : otherwise;
  }
  void refuse_the_rest() const {
    if (!values_.empty()) throw std::runtime_error("unknown option " + values_.begin()->first);
  }

 private:
  std::map<std::string, std::string> values_;
};

void save(const char* file, Options options) {
  const muslin_world_def settings = settings_for(options.take("solver", "auto"));
  const double cell = options.take("cell", 0);
  const double seconds = options.take("seconds", 0);
  options.refuse_the_rest();
  Player player(shirt_on_hanger(cell), MUSLIN_BACKEND_CPU, 1, &settings);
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
  const std::string solver = options.take("solver", "");
  muslin_world_def settings{};
  if (!solver.empty()) {
    settings = settings_for(solver);
    settings.fixed_substep = seconds;
    settings.iterations = static_cast<uint32_t>(options.take("iterations", 0));
    settings.linear_iterations = static_cast<uint32_t>(options.take("linear_iterations", 0));
  }
  options.refuse_the_rest();

  Player player(shake(load_snapshot(file), HangerScene::kShakeStart), MUSLIN_BACKEND_CUDA, worlds,
                solver.empty() ? nullptr : &settings);
  const muslin_world_info before = player.info();
  const size_t allocations_before = host_allocations;
  for (int done = 0; done < steps; ++done) player.advance(seconds, call);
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
