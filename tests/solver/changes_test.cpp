// What a caller may change between steps: which pairs collide, what exists, and where a body is.
#include "tests/solver/support/suite.h"

namespace muslin::test {
namespace {

MUSLIN_SUITE(Ignoring, Quick, Full);
MUSLIN_SUITE(Changes, Quick, Quick);

Mesh swatch(Vector at) { return sheet(0.06, 0.06, 0.03).moved(at); }

void expect_falling_for(double seconds, const Cloth& cloth) {
  EXPECT_LT(distance(cloth.velocity(), kZ * (-kGravity * seconds)), 0.01 * kGravity * seconds);
}

TEST_P(Ignoring, AShapeOrAWholeBodyLetsOnlyThatClothThrough) {
  World world(def());
  const Body shelves = world.add_body();
  const Shape top = shelves.add(box(kZ * -0.001, {0.5, 0.1, 0.002}));
  shelves.add(plane(kZ * -0.01));
  const Cloth stays = world.add_cloth(swatch({-0.1, 0, 0.001}));
  const Cloth drops = world.add_cloth(swatch({0, 0, 0.001}));
  const Cloth falls = world.add_cloth(swatch({0.1, 0, 0.001}));
  world.ignore(drops.id, top.id);
  world.ignore(shelves.id, falls.id);
  world.run(0.15);
  EXPECT_NEAR(stays.centre().z, 0.001, 1e-4);
  EXPECT_NEAR(drops.centre().z, -0.009, 1e-4);
  expect_falling_for(0.15, falls);
  EXPECT_TRUE(world.warnings().empty());
}

TEST_P(Ignoring, TwoClothsPassThroughEachOtherUntilTheyAreToldNotTo) {
  World world(def());
  const Cloth net = world.add_cloth(sheet(0.15, 0.15, 0.05));
  net.pin(net.mesh.all());
  const Cloth cloth = world.add_cloth(swatch(kZ * 0.003));
  world.ignore(net.id, cloth.id);
  world.run(0.05);
  expect_falling_for(0.05, cloth);

  world.ignore(cloth.id, net.id, false);
  world.set_environment({.gravity = kZ * kGravity, .air_damping = 10});
  world.run(0.3);
  EXPECT_NEAR(cloth.centre().z, -0.002, 1e-4);
}

TEST_P(Ignoring, AClothPassesThroughItself) {
  for (const bool ignored : {false, true}) {
    World world(def());
    const Mesh mesh = sheet(0.15, 0.15, 0.05).joined(swatch(kZ * 0.003));
    const Cloth cloth = world.add_cloth(mesh);
    cloth.pin(mesh.where([](Vector p) { return p.z == 0; }));
    world.ignore(cloth.id, cloth.id, ignored);
    world.run(0.05);
    EXPECT_EQ(cloth.positions().back().z < 0, ignored);
  }
}

TEST_P(Changes, RemovingABodyDropsWhatLayOnItAndWhatItHeld) {
  World world(def());
  const Body table = world.add_body({box(kZ * -0.01, {0.1, 0.1, 0.02})});
  const Body hand = world.add_body();
  const Cloth lying = world.add_cloth(swatch(kZ * 0.001));
  const Cloth dropped = world.add_cloth(swatch(kY));
  const Cloth kept = world.add_cloth(swatch(kX));
  dropped.pin(dropped.mesh.all(), table);
  kept.pin(kept.mesh.all(), hand);
  world.step(0.02);
  world.remove(table);
  world.step(0.02);
  expect_falling_for(0.02, lying);
  expect_falling_for(0.02, dropped);
  EXPECT_NEAR(-hand.wrench().force.z, kept.weight(), 0.01 * kept.weight());
  EXPECT_THROW(table.move_to(pose()), std::runtime_error);
  EXPECT_GT(world.add_body().id, kept.id);
}

TEST_P(Changes, RemovingAClothLeavesTheOthersAsTheyAre) {
  World world(def());
  const Body hand = world.add_body();
  const Cloth first = world.add_cloth(swatch({}));
  const Cloth second = world.add_cloth(sheet(0.1, 0.1, 0.05).moved(kX));
  first.pin(first.mesh.all(), hand);
  world.step(kFrame);
  const Points before = second.positions();
  world.remove(first);
  EXPECT_EQ(second.positions(), before);
  EXPECT_THROW(first.pin({0}), std::runtime_error);
  world.step(kFrame);
  expect_falling_for(2 * kFrame, second);
  EXPECT_EQ(hand.wrench().force, Vector{});

  world.remove(second);
  world.step(kFrame);
  EXPECT_TRUE(world.contacts().empty());
  const Cloth third = world.add_cloth(swatch({}));
  world.step(kFrame);
  expect_falling_for(kFrame, third);
}

TEST_P(Changes, ABodySweepsClothAlongButTeleportsPastIt) {
  for (const bool teleports : {false, true}) {
    World world(def(), {.gravity = {}});
    const Body paddle = world.add_body({box(kZ * -0.01, {0.1, 0.1, 0.002})});
    const Cloth cloth = world.add_cloth(swatch({}));
    world.step(0.002);
    (paddle.*(teleports ? &Body::teleport : &Body::move_to))(pose(kZ * 0.03));
    EXPECT_EQ(paddle.position().z, teleports ? 0.03 : 0);
    world.step(kFrame);
    EXPECT_EQ(cloth.centre().z > 0.021, !teleports);
    EXPECT_EQ(norm(cloth.velocity()) < 1e-4, teleports);
    EXPECT_TRUE(world.warnings().empty());
  }
}

TEST_P(Changes, ATeleportIntoClothGivesAWarning) {
  World world(def(), {.gravity = {}});
  const Body ball = world.add_body({sphere({}, 0.02)}, 0.5, pose(kZ));
  world.add_cloth(swatch({}));
  world.step(0.002);
  ball.teleport(pose(kZ * 0.019));
  world.step(0.002);
  EXPECT_NE(world.warning_about("body " + std::to_string(ball.id)), "");
}

TEST_P(Changes, TheContactsOfWhatIsRemovedGoWithIt) {
  World world(def());
  const Body floor = world.add_body({plane(kZ * -0.0009)});
  world.add_cloth(swatch({}));
  world.step(0.002);
  ASSERT_FALSE(world.contacts().empty());
  world.remove(floor);
  EXPECT_TRUE(world.contacts().empty());
}

TEST_P(Changes, PinsAreLeftBehindByATeleportAndThenFollow) {
  World world(def(), {.gravity = {}});
  const Body hand = world.add_body();
  const Cloth cloth = world.add_cloth(swatch({}));
  cloth.pin(cloth.mesh.all(), hand);
  hand.teleport(pose(kZ * 0.005));
  world.step(1e-4);
  EXPECT_LT(cloth.centre().z, 0.0025);
  world.step(0.03);
  EXPECT_LT(greatest_distance(cloth.positions(), cloth.mesh.moved(kZ * 0.005).points), 1e-7);
}

}  // namespace
}  // namespace muslin::test
