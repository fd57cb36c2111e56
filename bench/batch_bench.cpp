// Steps batches of 1, 8, 64 and 512 worlds, each a T-shirt of about 1,000 vertices on a hanger that is shaken
// in a way of its own. For each size it prints the rate, and the resident memory that a further world takes.
//
// Usage: muslin_batch_bench [vbd|pd] [THREADS]
#include <malloc.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <vector>

#include "bench/hanger_scene.h"

namespace muslin::bench {
namespace {

constexpr double kBatchStep = 1.0 / 120;
constexpr double kBatchCell = 0.0305;
/// Every size takes these steps, in as many episodes as it needs to make up the world-steps of the largest.
constexpr int kStepsInEpisode = 6;
constexpr uint32_t kLargestBatch = 512;

double resident_bytes() {
  malloc_trim(0);
  double all = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> all >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE));
}

struct Result {
  double rate, bytes;
};

Result run_batch(const HangerScene& model, uint32_t count) {
  const double bytes_before = resident_bytes();
  muslin_batch* made = nullptr;
  check(muslin_batch_create(model.world(), count, &made));
  const std::unique_ptr<muslin_batch, void (*)(muslin_batch*)> batch(made, muslin_batch_destroy);
  std::chrono::duration<double> spent{};
  for (uint32_t first = 0; first < kLargestBatch; first += count) {
    const auto start = std::chrono::steady_clock::now();
    check(muslin_batch_reset(batch.get(), nullptr, 0));
    for (int step = 1; step <= kStepsInEpisode; ++step) {
      for (uint32_t index = 0; index < count; ++index) {
        muslin_world* world = nullptr;
        check(muslin_batch_get_world(batch.get(), index, &world));
        const double heading = first + index;
        const double reach = 1e-4 * step * step;
        const muslin_pose pose = {{reach * std::cos(heading), reach * std::sin(heading), 0}, {1, 0, 0, 0}};
        check(muslin_body_set_pose(world, model.hanger(), &pose));
      }
      check(muslin_batch_step(batch.get(), kBatchStep));
    }
    spent += std::chrono::steady_clock::now() - start;
  }
  return {kLargestBatch * kStepsInEpisode / spent.count(), resident_bytes() - bytes_before};
}

void run_sizes(const muslin_world_def& def) {
  HangerScene model(def, kBatchCell);
  model.run_until(2);
  std::printf("%s, %u vertices, %u pairs, steps of 1/120 s\n", model.info().device, model.vertex_count(),
              model.info().pair_count);
  std::printf("worlds  world-steps/s  against 1  MB a further world\n");
  Result alone{};
  for (const uint32_t count : {1U, 8U, 64U, kLargestBatch}) {
    const Result result = run_batch(model, count);
    if (count == 1) alone = result;
    std::printf("%6u  %13.0f  %9.2f", count, result.rate, result.rate / alone.rate);
    if (count > 1) std::printf("  %18.2f", (result.bytes - alone.bytes) / (count - 1) / 1e6);
    std::printf("\n");
  }
}

}  // namespace
}  // namespace muslin::bench

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    auto def = muslin::bench::initialised(muslin_world_def_init);
    if (arguments.size() > 2 || (!arguments.empty() && arguments[0] != "vbd" && arguments[0] != "pd"))
      throw std::runtime_error("usage: muslin_batch_bench [vbd|pd] [THREADS]");
    if (!arguments.empty()) def.solver = arguments[0] == "vbd" ? MUSLIN_SOLVER_VBD : MUSLIN_SOLVER_PD;
    if (arguments.size() == 2) def.thread_count = std::stoul(arguments[1]);
    muslin::bench::run_sizes(def);
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "muslin_batch_bench: %s\n", error.what()));
    return 1;
  }
  return 0;
}
