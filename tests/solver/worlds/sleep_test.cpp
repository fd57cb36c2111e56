// Cloth that lies still sleeps, and nothing that a caller can do finds it asleep.
#include "tests/solver/support/clearance.h"
#include "tests/solver/worlds/workshop.h"

namespace muslin::test {
namespace {

using Sleep = SolverTest;
MUSLIN_ON_CPU(Sleep, Quick);
MUSLIN_SUITE(SleepOnBothBackends, Quick, Quick);

constexpr double kBallRadius = 0.02;
constexpr Vector kBallStart{-0.15, 0, 0.01};

/// A sheet lies on a floor, and a ball waits beside it.
struct Bed {
  explicit Bed(const muslin_world_def& def, double cell = 0.02)
      : world(def, {.air_damping = 15}),
        cloth(world.add_cloth(sheet(0.08, 0.08, cell).moved(kZ * (kThickness / 2)))) {}

  void fall_asleep() const {
    for (int frame = 0; frame < 200 && !is_asleep(); ++frame) world.step(kFrame);
    ASSERT_TRUE(is_asleep());
  }
  [[nodiscard]] bool is_asleep() const { return world.info().asleep != 0; }

  World world;
  Body floor = world.add_body({plane()});
  Body ball = world.add_body({sphere(kBallStart, kBallRadius)});
  Cloth cloth;
};

muslin_world_def sleepless(muslin_world_def def) {
  def.sleep = MUSLIN_SWITCH_OFF;
  return def;
}

TEST_P(Sleep, CostsNoIterationsAndStillReportsTheWeight) {
  const Bed bed(def());
  bed.fall_asleep();
  const Points place = bed.cloth.positions();
  const uint64_t iterations = bed.world.info().iteration_count;
  for (const double seconds : {0.01, 0.003, 0.5}) {
    bed.world.step(seconds);
    EXPECT_NEAR(bed.floor.wrench().force.z, -bed.cloth.weight(), 0.01 * bed.cloth.weight());
  }
  EXPECT_EQ(bed.world.info().iteration_count, iterations);
  EXPECT_EQ(bed.cloth.positions(), place);
  EXPECT_EQ(greatest_norm(bed.cloth.velocities()), 0);
}

TEST_P(Sleep, CanBeSwitchedOffAndThenChangesNextToNothing) {
  const Bed asleep(def());
  const Bed awake(sleepless(def()));
  for (const Bed* bed : {&asleep, &awake}) bed->world.run(2);
  EXPECT_TRUE(asleep.is_asleep());
  EXPECT_FALSE(awake.is_asleep());
  EXPECT_LT(greatest_distance(asleep.cloth.positions(), awake.cloth.positions()), 2e-5);
}

TEST_P(Sleep, DoesNotStopASlowFall) {
  // Air damping holds it to g / 15 = 0.2 mm/s.
  World world(def(), {.gravity = kZ * -0.003, .air_damping = 15});
  const Cloth cloth = world.add_cloth(sheet(0.06, 0.06, 0.02));
  world.run(2);
  EXPECT_NEAR(cloth.centre().z, -2e-4 * (2 - 1.0 / 15), 1e-5);
}

TEST_P(Sleep, LastsWhileABodyMovesFarAway) {
  const Bed bed(def());
  bed.fall_asleep();
  const double start = bed.world.info().time;
  bed.world.run(0.2, [&](double t) { bed.ball.move_to(pose(kZ * (t - start))); });
  EXPECT_TRUE(bed.is_asleep());
  EXPECT_NEAR(bed.ball.position().z, 0.2, 1e-6);
}

TEST_P(Sleep, EndsBeforeABodyTouchesAtAnySpeed) {
  for (const double seconds : {0.5, kFrame}) {
    const Bed asleep(def());
    const Bed awake(sleepless(def()));
    for (const Bed* bed : {&asleep, &awake}) {
      bed->world.run(1);
      ASSERT_EQ(bed->is_asleep(), bed == &asleep);
      const double start = bed->world.info().time;
      bed->world.run(seconds, [&](double t) {
        // A plough's share: it meets the sheet's edge with its widest part.
        bed->ball.move_to(pose(Vector{0.11, 0, -0.009} * ((t - start) / seconds) + kZ * -0.002));
      });
      EXPECT_FALSE(bed->is_asleep());
      EXPECT_GT(clearance(bed->cloth, sphere(kBallStart, kBallRadius), bed->ball.position()), 0);
    }
    EXPECT_GT(awake.cloth.centre().x, 0.002);
    EXPECT_NEAR(asleep.cloth.centre().x, awake.cloth.centre().x, 0.1 * awake.cloth.centre().x);
  }
}

TEST_P(Sleep, EndsWhenTheFloorMovesOrGoes) {
  for (const bool goes : {false, true}) {
    Bed bed(def());
    bed.fall_asleep();
    const double start = bed.world.info().time;
    if (goes) bed.world.remove(bed.floor);
    bed.world.run(0.1, [&](double t) {
      if (!goes) bed.floor.move_to(pose(kZ * (start - t)));
    });
    const double fall = kGravity / 15 * (0.1 - (1 - std::exp(-1.5)) / 15);
    EXPECT_NEAR(bed.cloth.centre().z - kThickness / 2, -fall, 0.03 * fall);
  }
}

TEST_P(Sleep, EndsWithAChangeOfGravityButNotWithTheSameAgain) {
  const Bed bed(def());
  bed.fall_asleep();
  bed.world.set_environment({.air_damping = 15});
  bed.world.step(kFrame);
  EXPECT_TRUE(bed.is_asleep());
  bed.world.set_environment({.gravity = kZ * kGravity});
  bed.world.run(0.1);
  EXPECT_NEAR(bed.cloth.velocity().z, 0.1 * kGravity, 0.03);
}

TEST_P(Sleep, EndsWhenAHolderMovesOrLetsGo) {
  for (const double compliance : {0.0, 0.01}) {
    World world(def(), {.air_damping = 15});
    const Cloth cloth = world.add_cloth(hanging_sheet(0.08, 0.08, 0.02));
    const Body hand = world.add_body();
    const Gripper gripper = world.add_gripper(hand, {.compliance = compliance});
    gripper.close_on(cloth, top_edge(cloth.mesh));
    world.run(1.5);
    ASSERT_TRUE(world.info().asleep);
    EXPECT_NEAR(gripper.force().z, -cloth.weight(), 0.01 * cloth.weight());
    const double height = cloth.centre().z;

    world.run(0.1, [&](double t) { hand.move_to(pose(kZ * (0.1 * (t - 1.5)))); });
    world.run(1.5);
    ASSERT_TRUE(world.info().asleep);
    EXPECT_NEAR(cloth.centre().z, height + 0.01, 1e-4);

    gripper.open();
    world.run(0.1);
    EXPECT_LT(cloth.centre().z, height - 0.01);
  }
}

TEST_P(Sleep, SurvivesASnapshotAtAnyStage) {
  const auto go_on = [](const Bed& bed, muslin_world* world, int first) {
    Bits bits;
    for (int frame = first; frame < 100; ++frame) {
      const muslin_pose target = pose(kX * (0.005 * std::max(frame - 75, 0)));
      check(muslin_body_set_pose(world, bed.ball.id, &target));
      check(muslin_world_step(world, kFrame));
      if (frame >= 95) std::ranges::copy(bits_of(world), std::back_inserter(bits));
    }
    return bits;
  };
  const Bed untouched(def());
  const Bits expected = go_on(untouched, untouched.world.handle(), 0);
  for (const int stop : {20, 70}) {
    const Bed bed(def());
    bed.world.run(stop * kFrame);
    ASSERT_EQ(bed.is_asleep(), stop == 70);
    const World restored(world_def(MUSLIN_BACKEND_CPU));
    check(muslin_world_restore(restored.handle(), snapshot_of(bed.world.handle()).get()));
    for (muslin_world* world : {bed.world.handle(), restored.handle()})
      check(muslin_world_step(world, kFrame));
    EXPECT_EQ(bits_of(restored.handle()), bits_of(bed.world.handle()));
    EXPECT_EQ(go_on(bed, restored.handle(), stop + 1), expected);
  }
}

TEST_P(SleepOnBothBackends, FallsAsleepAndWakesWithTheSameBits) {
  const muslin_world_def on_cpu = world_def(MUSLIN_BACKEND_CPU, GetParam().solver.id);
  const Bed drowsy(on_cpu, 0.04);
  Snapshot just_awake(nullptr, muslin_snapshot_destroy);
  for (int step = 0; step < 1000 && !drowsy.is_asleep(); ++step) {
    just_awake = snapshot_of(drowsy.world.handle());
    drowsy.world.step(0.002);
  }
  const World copy(def());
  check(muslin_world_restore(copy.handle(), just_awake.get()));
  check(muslin_world_enqueue_step(copy.handle(), 0.002, nullptr));
  check(muslin_world_wait(copy.handle()));
  EXPECT_TRUE(copy.info().asleep);

  for (const double way : {0.0, 0.002, 0.09}) {
    const muslin_pose target = pose(kX * way);
    for (muslin_world* world : {drowsy.world.handle(), copy.handle()}) {
      check(muslin_body_set_pose(world, drowsy.ball.id, &target));
      check(muslin_world_step(world, kFrame));
    }
    EXPECT_EQ(copy.info().asleep != 0, way < 0.09);
    EXPECT_EQ(bits_of(copy.handle()), bits_of(drowsy.world.handle()));
  }
}

}  // namespace
}  // namespace muslin::test
