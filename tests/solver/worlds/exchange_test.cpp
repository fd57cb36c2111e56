// Steps that are enqueued, with poses and results in the backend's memory.
#include "tests/solver/worlds/arrays.h"

namespace muslin::test {
namespace {

MUSLIN_SUITE(Enqueuing, Quick, Quick);

std::vector<float> wrenches_of(muslin_world* world) {
  std::vector<float> values;
  for (const uint32_t body : ids_of(world, MUSLIN_KIND_BODY)) {
    double wrench[6];
    check(muslin_body_get_wrench(world, body, wrench));
    for (const double part : wrench) values.push_back(static_cast<float>(part));
  }
  return values;
}

void step_by_host(const Workshop& shop, int steps, int variant) {
  for (int index = 0; index < steps; ++index) {
    shop.set_poses(shop.world.handle(), index, variant);
    shop.world.step(Workshop::kStep);
  }
}

/// The upper cloth lands meanwhile, so on CUDA the pairs outgrow their buffer and the wait makes up for it.
TEST_P(Enqueuing, PosesInBackendMemoryGiveTheBitsOfWaitingForEachStep) {
  constexpr int kSteps = 3;
  const Workshop model(def());
  Gripper{model.world.handle(), model.rigid}.close();
  const Batch batch(model.world.handle(), 2);
  const Arrays arrays(batch[0], 2);
  for (int index = 0; index < kSteps; ++index) {
    std::vector<float> poses = Workshop::poses(index, 0);
    for (const float value : Workshop::poses(index, 1)) poses.push_back(value);
    arrays.poses.write(poses);
    check(muslin_batch_enqueue_step(batch.handle(), Workshop::kStep, &arrays.exchange));
  }
  EXPECT_EQ(arrays.stalled.read(), std::vector<int32_t>(2, def().backend == MUSLIN_BACKEND_CUDA ? 1 : 0));
  check(muslin_batch_wait(batch.handle()));
  EXPECT_EQ(arrays.stalled.read(), std::vector<int32_t>(2, 0));

  for (const int k : {0, 1}) {
    const Workshop alone(world_def(MUSLIN_BACKEND_CPU, def().solver));
    Gripper{alone.world.handle(), alone.rigid}.close();
    step_by_host(alone, kSteps, k);
    EXPECT_EQ(bits_of(batch[k]), bits_of(alone.world.handle()));
    EXPECT_EQ(arrays.positions.read(k, 2), positions_of(alone.world.handle()));
    EXPECT_EQ(arrays.wrenches.read(k, 2), wrenches_of(alone.world.handle()));
  }
}

TEST_P(Enqueuing, PosesFromTheHostStayWithTheirSteps) {
  const Workshop enqueued(def());
  const Workshop waited(world_def(MUSLIN_BACKEND_CPU, def().solver));
  for (int index = 0; index < 4; ++index) {
    for (const Workshop* shop : {&enqueued, &waited}) {
      if (index != 2) shop->set_poses(shop->world.handle(), index, 0);
    }
    if (index == 3) break;  // its poses wait for a later step
    check(muslin_world_enqueue_step(enqueued.world.handle(), Workshop::kStep, nullptr));
    waited.world.step(Workshop::kStep);
  }
  EXPECT_EQ(bits_of(enqueued.world.handle()), bits_of(waited.world.handle()));
  for (const Workshop* shop : {&enqueued, &waited}) shop->world.step(Workshop::kStep);
  EXPECT_EQ(bits_of(enqueued.world.handle()), bits_of(waited.world.handle()));
}

TEST_P(Enqueuing, ABadPoseStopsItsWorldBeforeThatStep) {
  World model(def());
  const Body hand = model.add_body();
  model.add_cloth(sheet(0.04, 0.04, 0.02)).pin({0}, hand);
  const Batch batch(model.handle(), 2);
  const Arrays arrays(batch[0], 2);
  for (const float height : {0.001F, NAN, 0.002F}) {
    arrays.poses.write({0, 0, height, 1, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0});
    check(muslin_batch_enqueue_step(batch.handle(), 1e-3, &arrays.exchange));
  }
  EXPECT_EQ(arrays.stalled.read(), (std::vector<int32_t>{1, 0}));
  EXPECT_EQ(muslin_batch_wait(batch.handle()), MUSLIN_INVALID_ARGUMENT);
  EXPECT_TRUE(mentions(muslin_last_error(), "World 0: the exchange's pose for body 1"))
      << muslin_last_error();
  EXPECT_EQ(muslin_batch_wait(batch.handle()), MUSLIN_OK);

  hand.move_to(pose(kZ * 0.001F));
  model.step(1e-3);
  EXPECT_EQ(bits_of(batch[0]), bits_of(model.handle()));
  auto info = initialised(muslin_world_info_init);
  check(muslin_world_get_info(batch[1], &info));
  EXPECT_DOUBLE_EQ(info.time, 3e-3);
}

TEST_P(Enqueuing, RefusesRowsThatAreTooShort) {
  const Workshop shop(def());
  Arrays arrays(shop.world.handle(), 1);
  for (uint32_t* capacity : {&arrays.exchange.body_capacity, &arrays.exchange.vertex_capacity}) {
    --*capacity;
    EXPECT_EQ(muslin_world_enqueue_step(shop.world.handle(), 0.01, &arrays.exchange),
              MUSLIN_INVALID_ARGUMENT);
    EXPECT_TRUE(mentions(muslin_last_error(), "_capacity is")) << muslin_last_error();
    ++*capacity;
  }
  EXPECT_EQ(shop.world.info().time, 0);
}

}  // namespace
}  // namespace muslin::test
