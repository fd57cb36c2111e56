// A large body that is far from everything is left out, and nothing that a caller can see shows it.
#include "tests/solver/worlds/workshop.h"

namespace muslin::test {
namespace {

using FarBodies = SolverTest;
MUSLIN_ON_CPU(FarBodies, Quick);
MUSLIN_SUITE(FarBodiesOnBothBackends, Quick, Quick);

constexpr double kRadius = 0.03;
constexpr Vector kFarAway{0, -0.5, -0.06};

/// A sheet hangs in the XZ plane, and a ball of some 200 vertices waits before it.
struct Curtain {
  /// A body with a plane is never far.
  Curtain(const muslin_world_def& def, bool may_be_far, double cell = 0.01)
      : world(def, {.air_damping = 10}), cloth(world.add_cloth(hanging_sheet(0.1, 0.1, cell))) {
    cloth.pin(top_edge(cloth.mesh));
    if (!may_be_far) ball.add(plane(kZ * -1));
  }

  /// It spins as it goes from where it is to `y`.
  void roll_to(double y, double seconds) const {
    const double start = world.info().time, from = ball.position().y;
    world.run(seconds, [&](double time) {
      ball.move_to(pose({0, std::lerp(from, y, (time - start) / seconds), kFarAway.z}, kZ, time));
    });
  }

  World world;
  Mesh mesh = globe(kRadius, 10, 20);
  Body ball = world.add_body({}, 0.2, pose(kFarAway));
  Shape shape = ball.add(mesh);
  Cloth cloth;
};

TEST_P(FarBodies, OneThatComesAndGoesPushesClothAsOneThatIsNeverFarDoes) {
  const Curtain far(def(), true), near(def(), false);
  for (const double seconds : {0.5, 0.1}) {
    for (const Curtain* curtain : {&far, &near}) {
      curtain->roll_to(-0.05, seconds);
      curtain->roll_to(0, 0.3);
      curtain->world.run(0.7);
    }
    EXPECT_GT(far.cloth.centre().y, 0.01);
    EXPECT_LT(greatest_distance(far.cloth.positions(), near.cloth.positions()), 1e-3);
    EXPECT_NEAR(far.ball.wrench().force.y, near.ball.wrench().force.y, 0.05 * norm(near.ball.wrench().force));
    for (const Curtain* curtain : {&far, &near}) curtain->roll_to(kFarAway.y, 1);
  }
}

TEST_P(FarBodies, ASnapshotOrAChangeFindsItWhereItsPoseIs) {
  Curtain curtain(def(), true);
  curtain.roll_to(-0.1, 0.2);
  const Snapshot snapshot = snapshot_of(curtain.world.handle());
  curtain.roll_to(0, 0.1);
  const Bits expected = bits_of(curtain.world.handle());
  const Points pushed = curtain.cloth.positions();
  ASSERT_GT(curtain.cloth.centre().y, 0.005);

  check(muslin_world_restore(curtain.world.handle(), snapshot.get()));
  curtain.roll_to(0, 0.1);
  EXPECT_EQ(bits_of(curtain.world.handle()), expected);

  check(muslin_world_restore(curtain.world.handle(), snapshot.get()));
  curtain.world.step(1e-4);
  curtain.world.add_body();
  curtain.roll_to(0, 0.1);
  EXPECT_LT(greatest_distance(curtain.cloth.positions(), pushed), 2e-3);
}

TEST_P(FarBodies, AMeshThatDeformsReachesClothFromAfar) {
  const Curtain curtain(def(), true);
  curtain.world.run(0.1);
  for (int frame = 1; frame <= 50; ++frame) {
    curtain.shape.deform(curtain.mesh.moved(kY * (-kFarAway.y * frame / 50)).points);
    curtain.world.step(kFrame);
  }
  curtain.world.run(0.5);
  for (const Vector& point : curtain.cloth.positions())
    EXPECT_GT(norm(point - kZ * kFarAway.z), 0.97 * kRadius);
  EXPECT_GT(curtain.cloth.centre().y, 0.01);
}

TEST_P(FarBodies, ABodyWithMassLandsInOne) {
  Curtain curtain(def(), true);
  const Vector place{0.5, 0, 0};
  curtain.world.add_body({}, 0.5, pose(place)).add(globe(0.1, 16, 32, kPi / 2));
  muslin_body_def marble = massive(0.05);
  marble.pose = pose(place + kZ * 0.1);
  const Body falling = curtain.world.add_body(marble, {sphere({}, 0.02)});
  curtain.world.run(1);
  EXPECT_NEAR(norm(falling.position() - place), 0.1 - 0.02, 1e-3);
}

TEST_P(FarBodiesOnBothBackends, ItArrivesWithTheBitsThatItHasOnTheCpu) {
  const auto play = [](const muslin_world_def& def) {
    const Curtain curtain(def, true, 0.05);
    for (const double y : {kFarAway.y, -0.04, -0.04, -0.033, -0.028}) {
      curtain.ball.move_to(pose({0, y, kFarAway.z}));
      curtain.world.step(0.004);
    }
    EXPECT_GT(curtain.cloth.centre().y, 1e-4);
    return bits_of(curtain.world.handle());
  };
  muslin_world_def narrow = world_def(MUSLIN_BACKEND_CPU, GetParam().solver.id);
  narrow.simd = MUSLIN_SIMD_BASELINE;
  EXPECT_EQ(play(def()), play(narrow));
}

}  // namespace
}  // namespace muslin::test
