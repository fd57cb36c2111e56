// Springs, position Verlet and wind give the same bits on any threads, lanes and backend, in a batch, and
// after a snapshot.
#include "tests/springs/models.h"

namespace muslin::test {
namespace {

constexpr Model kCappedRk4{"capped_rk4_cheap", MUSLIN_SOLVER_SPRINGS, MUSLIN_CONTACT_CHEAP,
                           MUSLIN_INTEGRATOR_RK4, 1e-7};
constexpr Model kCappedEuler{"capped_euler_full", MUSLIN_SOLVER_SPRINGS, MUSLIN_CONTACT_FULL,
                             MUSLIN_INTEGRATOR_EULER, 1e-6};

void blow_gusts(const World& world) {
  auto air = initialised(muslin_environment_init);
  assign(air.wind, {2, 1, 0.5});
  air.lift_coefficient = 0.5;
  air.skin_drag_coefficient = 0.03;
  air.gust_strength = 0.5;
  air.gust_size = 0.3;
  check(muslin_world_set_environment(world.handle(), &air));
}

/// One of its cloths has a wind of its own, and the other is in gusts.
struct WindyWorkshop : Workshop {
  explicit WindyWorkshop(const muslin_world_def& def) : Workshop(def) {
    blow_gusts(world);
    auto info = initialised(muslin_cloth_info_init);
    check(muslin_cloth_get_info(world.handle(), lower, &info));
    const std::vector<float> wind(size_t{3} * info.vertex_count, -0.5F);
    check(muslin_cloth_set_wind(world.handle(), lower, wind.data(), info.vertex_count));
  }
};

/// A patch hits a sheet that hits a ball. The sheet tears from its pins.
Bits bits_of_collision(const muslin_world_def& def, uint32_t side, double seconds) {
  World world(def);
  blow_gusts(world);
  const Body ball = world.add_body({sphere(kZ * -0.1, 0.1)});
  const Body hand = world.add_body();
  ClothOptions options{.velocity = kZ * -0.5};
  options.fabric.tear_strain = 0.02;
  world.add_cloth(grid(side, side, 0.02).moved(kZ * 0.002), options).pin({0}, hand);
  world.add_cloth(sheet(0.1, 0.1, 0.02).moved(kZ * 0.007), {.velocity = kZ * -1.5});
  hand.move_to(pose(kY * 0.005));
  world.step(seconds);
  EXPECT_LT(ball.wrench().force.z, 0);
  return bits_of(world.handle());
}

MUSLIN_ON_MODELS(SpringBits, Quick, kVbdModel, kPdModel, kSpringsFull, kCappedRk4, kCappedEuler, kLinksFull,
                 kLinksCheap);

TEST_P(SpringBits, SurviveASnapshotAndABatch) {
  constexpr int kSteps = 9;
  const WindyWorkshop untouched(GetParam().def());
  untouched.play(untouched.world.handle(), 0, 5);
  const Snapshot snapshot = snapshot_of(untouched.world.handle());
  const Batch batch(untouched.world.handle(), 2);
  const World restored(world_def(MUSLIN_BACKEND_CPU));
  check(muslin_world_restore(restored.handle(), snapshot.get()));
  EXPECT_TRUE(bytes_of(snapshot_of(restored.handle())) == bytes_of(snapshot));
  EXPECT_EQ(untouched.play(restored.handle(), 5, kSteps),
            untouched.play(untouched.world.handle(), 5, kSteps));

  for (int index = 5; index < kSteps; ++index) {
    for (const int copy : {0, 1}) untouched.act(batch[copy], index, 1 - copy);
    check(muslin_batch_step(batch.handle(), Workshop::kStep));
  }
  EXPECT_EQ(bits_of(batch[1]), bits_of(untouched.world.handle()));
}

TEST_P(SpringBits, DoNotDependOnThreadsOrLanes) {
  const auto run = [&](uint32_t threads, muslin_simd simd) {
    muslin_world_def def = GetParam().def();
    def.thread_count = threads;
    def.simd = simd;
    if (is_unavailable(def)) return Bits{};
    return bits_of_collision(def, 30, 0.015);
  };
  const Bits expected = run(1, MUSLIN_SIMD_AUTO);
  EXPECT_EQ(run(3, MUSLIN_SIMD_AUTO), expected);
  for (const muslin_simd simd : {MUSLIN_SIMD_BASELINE, MUSLIN_SIMD_AVX2}) {
    const Bits bits = run(1, simd);
    EXPECT_TRUE(bits.empty() || bits == expected) << "instruction set " << simd;
  }
}

MUSLIN_ON_MODELS(SpringBitsOnCuda, QuickCuda, kVbdModel, kPdModel, kSpringsFull, kCappedRk4, kCappedEuler,
                 kLinksFull, kLinksCheap);

/// The last two steps are enqueued one behind the other, so the gusts have to keep time on the device.
TEST_P(SpringBitsOnCuda, AreThoseOfTheCpu) {
  if (is_unavailable(GetParam().def(MUSLIN_BACKEND_CUDA))) GTEST_SKIP() << muslin_last_error();
  const WindyWorkshop shop(GetParam().def());
  shop.play(shop.world.handle(), 0, 3);
  const World device(world_def(MUSLIN_BACKEND_CUDA));
  check(muslin_world_restore(device.handle(), snapshot_of(shop.world.handle()).get()));
  for (const World* world : {&shop.world, &device}) {
    shop.set_poses(world->handle(), 3, 0);
    for (int step = 0; step < 2; ++step)
      check(muslin_world_enqueue_step(world->handle(), 1.0 / 600, nullptr));
    check(muslin_world_wait(world->handle()));
  }
  EXPECT_EQ(bits_of(device.handle()), bits_of(shop.world.handle()));
  EXPECT_FALSE(device.contacts().empty());
}

TEST_P(SpringBitsOnCuda, AreThoseOfTheCpuOnSeveralBlocks) {
  if (is_unavailable(GetParam().def(MUSLIN_BACKEND_CUDA))) GTEST_SKIP() << muslin_last_error();
  EXPECT_EQ(bits_of_collision(GetParam().def(MUSLIN_BACKEND_CUDA), 12, 0.005),
            bits_of_collision(GetParam().def(), 12, 0.005));
}

}  // namespace
}  // namespace muslin::test
