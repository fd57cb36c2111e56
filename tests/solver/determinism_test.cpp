// The same scene gives the same bits, wherever and however it runs.
#include <algorithm>
#include <future>

#include "tests/solver/support/suite.h"

namespace muslin::test {
namespace {

using Bits = std::vector<uint64_t>;

/// Every shape type, cloth on cloth, friction, both kinds of pin, air, and an impact too fast for the contact
/// force alone. The upper sheet lands after the first search, so the list of pairs grows with pairs in it.
Bits run_busy_scene(const muslin_world_def& def, double cell, int steps) {
  constexpr double kStep = 0.002;
  World world(def, {.wind = {1, 0.5, 0.5}, .air_density = 1.2, .air_damping = 1});
  world.add_body({plane(kZ * -0.002, {0, 0.01, 1}), box({-0.04, 0.03, -0.0108}, {0.03, 0.03, 0.02})});
  const Body roller = world.add_body({sphere({0.03, 0.03, -0.0208}, 0.02)});
  const Body rod = world.add_body({capsule({-0.1, -0.04, -0.006}, {0.1, -0.035, -0.006}, 0.001)});
  const Cloth lower = world.add_cloth(sheet(0.12, 0.12, cell), {.velocity = {0.1, 0, -0.3}});
  const Cloth upper = world.add_cloth(sheet(0.1, 0.1, cell).turned(kZ, 0.4).moved(kZ * 0.03),
                                      {.fabric = plain_fabric(60, 2e-5), .velocity = {0, 0.5, -5}});
  lower.pin({static_cast<uint32_t>(lower.mesh.points.size() - 1)}, roller);
  lower.pin(lower.mesh.where([](Vector p) { return p.x < -0.059 && p.y > 0.059; }));

  Bits history;
  uint32_t most_pairs = 0;
  for (int i = 1; i <= steps; ++i) {
    roller.move_to(pose(kZ * (1e-4 * i), kZ, 0.004 * i));
    rod.move_to(pose(kZ * (0.008 * std::min(i, 2))));
    if (i == steps - 1) upper.pin({0});
    world.step(kStep);
    most_pairs = std::max(most_pairs, world.info().pair_count);
    const Bits now = world.state_bits();
    history.insert(history.end(), now.begin(), now.end());
  }
  // The list starts with room for about one pair for each vertex.
  EXPECT_GT(most_pairs, 3 * (lower.mesh.points.size() + upper.mesh.points.size()));
  EXPECT_GT(world.info().search_count, 2U);
  if (def.backend == MUSLIN_BACKEND_CPU) {
    EXPECT_TRUE(world.has_run_stage("separation"));
  }
  return history;
}

Bits run_small_scene(const muslin_world_def& def) { return run_busy_scene(def, 0.024, 8); }
/// Large enough for the sweeps to be shared among threads, and on CUDA among blocks.
Bits run_large_scene(const muslin_world_def& def) { return run_busy_scene(def, 0.005, 5); }

MUSLIN_SUITE(Repeat, Quick, Quick);

TEST_P(Repeat, TwoWorldsOnTwoThreadsGiveTheBitsOfOneAlone) {
  const auto run = [settings = def()] { return run_busy_scene(settings, 0.03, 4); };
  const Bits alone = run();
  std::future<Bits> other = std::async(std::launch::async, run);
  EXPECT_EQ(run(), alone);
  EXPECT_EQ(other.get(), alone);
}

using Processor = SolverTest;
MUSLIN_ON_CPU(Processor, Quick);

TEST_P(Processor, EveryThreadCountGivesTheSameBits) {
  const Bits expected = run_large_scene(def());
  for (const uint32_t threads : {2, 5}) {
    muslin_world_def settings = def();
    settings.thread_count = threads;
    EXPECT_EQ(run_large_scene(settings), expected) << threads << " threads";
  }
}

TEST_P(Processor, EveryInstructionSetGivesTheSameBits) {
  muslin_world_def settings = def();
  settings.simd = MUSLIN_SIMD_BASELINE;
  const Bits expected = run_busy_scene(settings, 0.015, 30);
  for (const muslin_simd simd : {MUSLIN_SIMD_AUTO, MUSLIN_SIMD_AVX2, MUSLIN_SIMD_AVX512}) {
    settings.simd = simd;
    if (simd != MUSLIN_SIMD_AUTO && is_unavailable(settings)) continue;
    EXPECT_EQ(run_busy_scene(settings, 0.015, 30), expected) << "instruction set " << simd;
  }
}

using SmallGrid = SolverTest;
MUSLIN_ON_CUDA(SmallGrid, Quick);

TEST_P(SmallGrid, GivesTheBitsOfTheCpu) {
  EXPECT_EQ(run_small_scene(def()), run_small_scene(world_def(MUSLIN_BACKEND_CPU, def().solver)));
}

using LargeGrid = SolverTest;
MUSLIN_ON_CUDA(LargeGrid, Full);

TEST_P(LargeGrid, GivesTheBitsOfTheCpu) {
  EXPECT_EQ(run_large_scene(def()), run_large_scene(world_def(MUSLIN_BACKEND_CPU, def().solver)));
}

}  // namespace
}  // namespace muslin::test
