// Worlds in a batch are what they would be alone.
#include "tests/solver/worlds/workshop.h"

namespace muslin::test {
namespace {

MUSLIN_SUITE(Batches, Quick, Quick);
using LongBatches = SolverTest;
MUSLIN_ON_CPU(LongBatches, Quick);

/// Gives a copy of the workshop a gravity or a fabric of its own.
void vary(const Workshop& shop, muslin_world* world, int variant) {
  auto environment = initialised(muslin_environment_init);
  check(muslin_world_get_environment(world, &environment));
  environment.gravity[0] = variant;
  check(muslin_world_set_environment(world, &environment));
  if (variant % 3 != 2) return;
  muslin_fabric fabric = plain_fabric(100.0 * variant);
  fabric.thickness = 0.0015;
  check(muslin_cloth_set_fabric(world, shop.lower, &fabric));
}

void expect_as_alone(const muslin_world_def& def, int count, int steps_before, int steps) {
  const Workshop model(def);
  model.play(model.world.handle(), 0, steps_before);
  const Batch batch(model.world.handle(), count);
  for (int k = 0; k < count; ++k) vary(model, batch[k], k);
  for (int index = steps_before; index < steps; ++index) {
    for (int k = 0; k < count; ++k) model.act(batch[k], index, k);
    check(muslin_batch_step(batch.handle(), Workshop::kStep));
  }
  for (int k = 0; k < count; ++k) {
    const Workshop alone(world_def(MUSLIN_BACKEND_CPU, def.solver));
    alone.play(alone.world.handle(), 0, steps_before);
    vary(alone, alone.world.handle(), k);
    alone.play(alone.world.handle(), steps_before, steps, k);
    EXPECT_EQ(bits_of(batch[k]), bits_of(alone.world.handle())) << "world " << k << " of " << count;
    if (k > 0) {
      EXPECT_NE(positions_of(batch[k]), positions_of(batch[0]));
    }
  }
}

TEST_P(Batches, GiveEachWorldTheBitsThatItGivesAlone) { expect_as_alone(def(), 3, 1, 4); }

TEST_P(LongBatches, DoSoOnAnyThreadsAndFromAnyStart) {
  for (const uint32_t threads : {1, 3, 8}) {
    muslin_world_def settings = def();
    settings.thread_count = threads;
    for (const int steps_before : {0, 3}) expect_as_alone(settings, 6, steps_before, 8);
  }
}

/// There are more of them than an emulated GPU has blocks, so they take turns with the workspaces.
TEST_P(Batches, StepMoreWorldsThanThereAreWorkspaces) {
  World model(def());
  model.add_body({plane()});
  model.add_cloth(sheet(0.04, 0.04, 0.02).moved(kZ * 0.0009), {.velocity = kX * 0.1});
  model.step(1e-3);
  const Batch batch(model.handle(), 150);
  check(muslin_batch_step(batch.handle(), 1e-3));
  model.step(1e-3);
  for (uint32_t k = 0; k < 150; ++k) ASSERT_EQ(bits_of(batch[k]), bits_of(model.handle())) << k;
}

/// On CUDA, each has a team of several blocks.
TEST_P(Batches, ShareOutAFewLargerWorlds) {
  const auto landing = [](const muslin_world_def& settings) {
    World world(settings);
    world.add_body({sphere(kZ * -0.051, 0.05)});
    world.add_cloth(sheet(0.2, 0.2, 0.016), {.velocity = kZ * -0.5});
    return world;
  };
  const Batch batch(landing(def()).handle(), 3);
  check(muslin_batch_step(batch.handle(), 0.003));
  const World alone = landing(world_def(MUSLIN_BACKEND_CPU, def().solver));
  alone.step(0.003);
  for (const uint32_t k : {0, 1, 2}) EXPECT_EQ(bits_of(batch[k]), bits_of(alone.handle()));
}

TEST_P(Batches, ResetOnlyTheWorldsThatAreListed) {
  const Workshop model(def());
  model.play(model.world.handle(), 0, 2);
  const Batch batch(model.world.handle(), 3);
  const Bits start = bits_of(model.world.handle());
  vary(model, batch[2], 2);
  check(muslin_batch_step(batch.handle(), Workshop::kStep));
  const Bits kept = bits_of(batch[1]);

  const uint32_t wrong[] = {0, 3};
  EXPECT_EQ(muslin_batch_reset(batch.handle(), wrong, 2), MUSLIN_INVALID_ARGUMENT);
  EXPECT_EQ(bits_of(batch[0]), kept);
  const uint32_t listed[] = {2, 0};
  check(muslin_batch_reset(batch.handle(), listed, 2));
  EXPECT_EQ(bits_of(batch[1]), kept);
  const Bits next = model.play(model.world.handle(), 2, 3);
  for (const uint32_t k : listed) {
    EXPECT_EQ(bits_of(batch[k]), start);
    EXPECT_EQ(model.play(batch[k], 2, 3), next);
  }
}

TEST_P(Batches, KeepAFailureToItsWorld) {
  World model(def());
  const Body hand = model.add_body();
  const Cloth cloth = model.add_cloth(sheet(0.04, 0.04, 0.02));
  cloth.pin({0}, hand);
  const Batch batch(model.handle(), 3);
  Body{batch[1], hand.id}.move_to(pose(kX * 9e5));
  EXPECT_EQ(muslin_batch_step(batch.handle(), 1e-3), MUSLIN_SIMULATION_FAILED);
  EXPECT_TRUE(mentions(muslin_last_error(), "1 of 3 worlds failed. World 1: the substep"))
      << muslin_last_error();
  EXPECT_EQ(batch.statuses(), (std::vector<muslin_status>{MUSLIN_OK, MUSLIN_SIMULATION_FAILED, MUSLIN_OK}));
  model.step(1e-3);
  for (const uint32_t k : {0, 2}) EXPECT_EQ(bits_of(batch[k]), bits_of(model.handle()));

  check(muslin_batch_reset(batch.handle(), nullptr, 0));
  check(muslin_batch_step(batch.handle(), 1e-3));
  EXPECT_EQ(batch.statuses(), std::vector<muslin_status>(3, MUSLIN_OK));
  EXPECT_EQ(bits_of(batch[1]), bits_of(model.handle()));
}

TEST_P(LongBatches, FallAtEachWorldsOwnGravityAndWeighItsOwnFabric) {
  World model(def());
  const Body hook = model.add_body();
  const Mesh mesh = hanging_sheet(0.06, 0.06, 0.02);
  const Cloth cloth = model.add_cloth(mesh);
  cloth.pin(top_edge(mesh), hook);
  const Batch batch(model.handle(), 4);
  for (uint32_t k = 0; k < 4; ++k) {
    auto environment = initialised(muslin_environment_init);
    environment.gravity[2] = -2.0 * (k + 1);
    environment.air_damping = 50;
    check(muslin_world_set_environment(batch[k], &environment));
    muslin_fabric fabric = plain_fabric();
    fabric.density = 0.1 + 0.05 * k;
    check(muslin_cloth_set_fabric(batch[k], cloth.id, &fabric));
  }
  for (int step = 0; step < 4; ++step) check(muslin_batch_step(batch.handle(), 0.1));
  for (uint32_t k = 0; k < 4; ++k) {
    const double weight = mesh.area() * (0.1 + 0.05 * k) * 2 * (k + 1);
    EXPECT_NEAR((Body{batch[k], hook.id}.wrench().force.z), -weight, 0.01 * weight);
  }
}

TEST_P(LongBatches, OutliveTheirModelAndOwnTheirWorlds) {
  auto model = std::make_unique<Workshop>(def());
  const Batch batch(model->world.handle(), 2);
  muslin_batch* none = nullptr;
  EXPECT_EQ(muslin_batch_create(model->world.handle(), 0, &none), MUSLIN_INVALID_ARGUMENT);
  model.reset();
  muslin_world_destroy(batch[0]);
  for (const uint32_t cloth : ids_of(batch[1], MUSLIN_KIND_CLOTH))
    check(muslin_cloth_destroy(batch[1], cloth));
  check(muslin_batch_step(batch.handle(), 0.01));
  for (const uint32_t k : {0, 1}) {
    auto info = initialised(muslin_world_info_init);
    check(muslin_world_get_info(batch[k], &info));
    EXPECT_EQ(info.time, 0.01);
  }
}

TEST_P(LongBatches, ChangeTheirSolverBetweenSteps) {
  const Workshop shop(def());
  shop.play(shop.world.handle(), 0, 3);
  muslin_world_def other = def();
  other.solver = other.solver == MUSLIN_SOLVER_PD ? MUSLIN_SOLVER_VBD : MUSLIN_SOLVER_PD;
  check(muslin_world_set_solver(shop.world.handle(), &other));
  shop.play(shop.world.handle(), 3, 5);
  EXPECT_EQ(shop.world.info().solver, other.solver);
  EXPECT_EQ(shop.world.crossing_count(), 0U);
}

}  // namespace
}  // namespace muslin::test
