// Every kind of team gives the CPU's bits. A device without clusters takes another kind in their place.
#include <cstdlib>
#include <utility>

#include "tests/solver/worlds/workshop.h"

namespace muslin::test {
namespace {

class Teams : public ::testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (is_unavailable(world_def(MUSLIN_BACKEND_CUDA))) GTEST_SKIP() << muslin_last_error();
    setenv("MUSLIN_CUDA_TEAM", GetParam(), 1);
  }
  void TearDown() override { unsetenv("MUSLIN_CUDA_TEAM"); }
};
INSTANTIATE_TEST_SUITE_P(QuickCuda, Teams, ::testing::Values("block", "cluster", "grid"),
                         [](const auto& team) { return team.param; });

TEST_P(Teams, PlayTheWorkshop) {
  const Workshop gpu(world_def(MUSLIN_BACKEND_CUDA));
  const Workshop cpu(world_def(MUSLIN_BACKEND_CPU));
  EXPECT_EQ(gpu.play(gpu.world.handle(), 0, 5), cpu.play(cpu.world.handle(), 0, 5));
}

/// A weave that is stiff enough for patches lies on a tray, which has come to move slowly enough for long
/// substeps.
TEST_P(Teams, TakeLongSubstepsWithPatches) {
  World cpu(world_def(MUSLIN_BACKEND_CPU, MUSLIN_SOLVER_PD));
  const Body tray = cpu.add_body({box(kZ * -0.01, {0.3, 0.3, 0.02})}, 2);
  const muslin_fabric fabric = preset_named("poplin");
  cpu.add_cloth(sheet(0.2, 0.2, 0.015).moved(kZ * (fabric.thickness / 2)), {.fabric = fabric});
  cpu.run(0.5, [&](double time) { tray.move_to(pose(kX * (0.02 * time * time))); });
  const World gpu(world_def(MUSLIN_BACKEND_CUDA, MUSLIN_SOLVER_PD));
  check(muslin_world_restore(gpu.handle(), snapshot_of(cpu.handle()).get()));
  for (const World* world : {&std::as_const(cpu), &gpu}) {
    Body{world->handle(), tray.id}.move_to(pose(kX * (0.02 * 0.51 * 0.51)));
    world->step(kFrame);
  }
  EXPECT_GT(gpu.info().substep, 1.0 / 400);
  EXPECT_EQ(bits_of(gpu.handle()), bits_of(cpu.handle()));
}

/// There are more worlds than an emulated GPU has teams, and every third has far more to do than the rest.
TEST_P(Teams, ShareOutABatchOfUnequalWorlds) {
  constexpr uint32_t kWorlds = 37;
  std::array<std::vector<Bits>, 2> results;
  for (const muslin_backend backend : {MUSLIN_BACKEND_CPU, MUSLIN_BACKEND_CUDA}) {
    World model(world_def(backend), {.gravity = {}});
    const Body pusher = model.add_body({sphere(kZ * -0.0115, 0.01)});
    model.add_cloth(sheet(0.04, 0.04, 0.02));
    model.step(1e-3);
    const Batch batch(model.handle(), kWorlds);
    for (uint32_t k = 0; k < kWorlds; k += 3)
      Body{batch[k], pusher.id}.move_to(pose(kZ * (0.001 + 1e-5 * k)));
    check(muslin_batch_step(batch.handle(), 2e-3));
    for (uint32_t k = 0; k < kWorlds; ++k)
      results.at(backend == MUSLIN_BACKEND_CPU ? 0 : 1).push_back(bits_of(batch[k]));
  }
  EXPECT_NE(results[0][0], results[0][3]);
  EXPECT_EQ(results[0], results[1]);
}

TEST_P(Teams, AreNamedOrRefused) {
  setenv("MUSLIN_CUDA_TEAM", (std::string(GetParam()) + "s").c_str(), 1);
  const muslin_world_def def = world_def(MUSLIN_BACKEND_CUDA);
  muslin_world* world = nullptr;
  EXPECT_EQ(muslin_world_create(&def, &world), MUSLIN_INVALID_ARGUMENT);
  EXPECT_TRUE(mentions(muslin_last_error(), "must be block, cluster, grid")) << muslin_last_error();
}

}  // namespace
}  // namespace muslin::test
