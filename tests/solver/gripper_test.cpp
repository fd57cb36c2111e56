// Grippers take, carry, hand over and let go of cloth.
#include <algorithm>

#include "tests/solver/support/clearance.h"
#include "tests/solver/support/suite.h"

namespace muslin::test {
namespace {

MUSLIN_SUITE(Grasp, Quick, Full);

Indices within(const Cloth& cloth, Vector point, double radius) {
  const Points now = cloth.positions();
  Indices near = cloth.mesh.all();
  std::erase_if(near, [&](uint32_t vertex) { return distance(now[vertex], point) > radius; });
  return near;
}

/// An 8 g sheet whose top edge has its middle at the origin, in air that calms it within a second.
struct Hanging {
  explicit Hanging(const muslin_world_def& def) : world(def, {.air_damping = 15}) {}

  World world;
  Cloth cloth = world.add_cloth(hanging_sheet(0.2, 0.2, 0.025));
  Body hand = world.add_body();
};

TEST_P(Grasp, ClosingTakesEveryLayerWhereItIsAndCarriesItsWeight) {
  World world(def(), {.air_damping = 15});
  const Mesh mesh = hanging_sheet(0.1, 0.1, 0.025);
  const std::vector<Cloth> layers = {world.add_cloth(mesh), world.add_cloth(mesh.moved(kY * 0.004))};
  const Body hand = world.add_body();
  const Vector point{0, 0.002, -0.03};
  const Gripper gripper = world.add_gripper(hand, {.point = point, .radius = 0.03});
  world.run(0.08);  // they fall by 2 cm
  gripper.close();
  const Points start = layers[0].positions();
  for (const Cloth& layer : layers) {
    EXPECT_EQ(gripper.held(layer), within(layer, point, 0.03));
    EXPECT_GE(gripper.held(layer).size(), 3U);
  }

  world.run(0.2, [&](double t) { hand.move_to(pose(kX * (0.1 * (t - 0.08)), kZ, t - 0.08)); });
  world.run(1);
  for (const uint32_t vertex : gripper.held(layers[0]))
    EXPECT_LT(distance(layers[0].positions()[vertex], turn(start[vertex], kZ, 0.2) + kX * 0.02), 1e-6);
  const double weight = 2 * layers[0].weight();
  EXPECT_LT(distance(gripper.force(), kZ * -weight), 0.01 * weight);
  EXPECT_LT(distance(hand.wrench().force, gripper.force()), 1e-6);
}

TEST_P(Grasp, SpacingThinsThePatchWithoutLeavingHoles) {
  constexpr double kSpacing = 0.018;
  World world(def());
  const Cloth cloth = world.add_cloth(sheet(0.12, 0.12, 0.005));
  const Gripper gripper = world.add_gripper({}, {.radius = 0.05, .spacing = kSpacing});
  gripper.close();
  const Indices held = gripper.held(cloth);
  for (const uint32_t vertex : within(cloth, {}, 0.05)) {
    double nearest = 1;
    for (const uint32_t other : held) {
      if (other != vertex)
        nearest = std::min(nearest, distance(cloth.mesh.points[vertex], cloth.mesh.points[other]));
    }
    // A path along this mesh's edges is at most 1.2 times as long as the straight line.
    if (std::ranges::binary_search(held, vertex)) {
      EXPECT_GT(nearest, kSpacing / 1.2);
    } else {
      EXPECT_LT(nearest, kSpacing);
    }
  }
}

TEST_P(Grasp, AGivenListIsTakenAndASubsetKept) {
  Hanging scene(def());
  const Gripper gripper = scene.world.add_gripper(scene.hand);
  const Indices edge = top_edge(scene.cloth.mesh);
  gripper.close_on(scene.cloth, edge);
  scene.world.run(0.1);
  EXPECT_EQ(gripper.held(scene.cloth), edge);
  gripper.keep(scene.cloth, {edge[0]});
  scene.world.run(0.3);
  EXPECT_EQ(gripper.held(scene.cloth), Indices{edge[0]});
  EXPECT_LT(distance(scene.cloth.positions()[edge[0]], scene.cloth.mesh.points[edge[0]]), 1e-6);
  EXPECT_LT(scene.cloth.positions()[edge.back()].z, -0.03);
}

TEST_P(Grasp, ACompliantHoldSagsByItsShareOfTheWeight) {
  constexpr double kCompliance = 0.05;
  Hanging scene(def());
  const Gripper gripper = scene.world.add_gripper(scene.hand, {.compliance = kCompliance});
  const Indices edge = top_edge(scene.cloth.mesh);
  gripper.close_on(scene.cloth, edge);
  scene.world.run(1);
  const double sag = kCompliance * scene.cloth.weight() / static_cast<double>(edge.size());
  EXPECT_NEAR(-mean_over(edge, scene.cloth.positions()).z, sag, 0.01 * sag);
  EXPECT_NEAR(-gripper.force().z, scene.cloth.weight(), 0.01 * scene.cloth.weight());
  EXPECT_NEAR(scene.world.info().pin_lag, sag, 0.15 * sag);  // the corners bear less
}

TEST_P(Grasp, AReleaseSoftensTenfoldInEachIntervalAndThenOpens) {
  Hanging scene(def());
  const Gripper gripper = scene.world.add_gripper(scene.hand, {.compliance = 0.002});
  const Indices edge = top_edge(scene.cloth.mesh);
  gripper.close_on(scene.cloth, edge);
  gripper.release(1, 2);
  for (const double compliance : {0.02, 0.2}) {
    scene.world.run(0.99);
    const double sag = compliance * scene.cloth.weight() / static_cast<double>(edge.size());
    EXPECT_NEAR(-mean_over(edge, scene.cloth.positions()).z, sag, 0.02 * sag);
    EXPECT_EQ(gripper.info().state, MUSLIN_GRIPPER_SOFTENING);
    scene.world.run(0.01);
  }
  EXPECT_EQ(gripper.info().state, MUSLIN_GRIPPER_OPEN);
  EXPECT_TRUE(gripper.held(scene.cloth).empty());
}

TEST_P(Grasp, ClothSlipsOutAtTheForceLimit) {
  constexpr double kLimit = 1;
  for (const double compliance : {0.0, 0.01}) {
    Hanging scene(def());
    scene.cloth.pin(top_edge(scene.cloth.mesh));
    const Gripper gripper = scene.world.add_gripper(
        scene.hand, {.point = kZ * -0.2, .radius = 0.03, .compliance = compliance, .max_force = kLimit});
    gripper.close();
    double hardest = 0;
    scene.world.run(2, [&](double t) {
      scene.hand.move_to(pose(kZ * (-0.025 * t)));
      hardest = std::max(hardest, norm(gripper.force()));
    });
    EXPECT_NEAR(hardest, kLimit, 0.03 * kLimit) << "compliance " << compliance;
    EXPECT_EQ(gripper.info().state, MUSLIN_GRIPPER_SLIPPED);
    EXPECT_EQ(norm(scene.hand.wrench().force), 0);
  }
}

TEST_P(Grasp, ASecondGripperTakesThePatchOverButNotPins) {
  Hanging scene(def());
  const Gripper first = scene.world.add_gripper(scene.hand, {.radius = 0.03});
  const Gripper second = scene.world.add_gripper(scene.world.add_body(), {.radius = 0.03});
  Indices patch = within(scene.cloth, {}, 0.03);
  scene.cloth.pin({patch.back()});
  patch.pop_back();
  first.close();
  scene.world.run(0.05);
  second.close();
  scene.hand.move_to(pose(kX * 0.05));
  scene.world.run(0.05);
  EXPECT_TRUE(first.held(scene.cloth).empty());
  EXPECT_EQ(second.held(scene.cloth), patch);
  EXPECT_LT(distance(mean_over(patch, scene.cloth.positions()), mean_over(patch, scene.cloth.mesh.points)),
            1e-6);
}

TEST_P(Grasp, OpeningKeepsTheVelocity) {
  const Vector velocity{0.3, 0.2, 0.1};
  World world(def(), {.gravity = {}});
  const Cloth cloth = world.add_cloth(sheet(0.1, 0.1, 0.025));
  const Body hand = world.add_body();
  const Gripper gripper = world.add_gripper(hand, {.radius = 1});
  gripper.close();
  world.run(0.05, [&](double t) { hand.move_to(pose(velocity * t)); });
  gripper.open();
  world.run(0.1);
  EXPECT_LT(distance(cloth.velocity(), velocity), 1e-3);
}

TEST_P(Grasp, TheWorldsGripperReportsTorqueAboutTheOrigin) {
  World world(def(), {.air_damping = 15});
  const Cloth cloth = world.add_cloth(hanging_sheet(0.1, 0.1, 0.025).moved(kX * 2));
  const Gripper gripper = world.add_gripper({}, {.point = kX * 2, .radius = 0.03});
  gripper.close();
  world.run(1);
  EXPECT_NEAR(gripper.info().wrench[4], 2 * cloth.weight(), 0.02 * cloth.weight());
}

TEST_P(Grasp, TeleportingOrDestroyingTheHandLeavesTheClothBehind) {
  for (const bool destroy : {false, true}) {
    Hanging scene(def());
    scene.world.add_gripper(scene.hand, {.compliance = 0.002}).close();
    scene.world.run(0.05);
    destroy ? scene.world.remove(scene.hand) : scene.hand.teleport(pose(kX * 0.5));
    scene.world.run(0.5);
    EXPECT_LT(distance(scene.cloth.velocity(), kZ * (-kGravity / 15)), 0.01);
  }
}

TEST_P(Grasp, ClosingOnNothingGivesAWarning) {
  Hanging scene(def());
  const Gripper gripper = scene.world.add_gripper(scene.hand, {.point = kY});
  gripper.close();
  EXPECT_NE(scene.world.warning_about("gripper " + std::to_string(gripper.id) + " closed on nothing"), "");
  EXPECT_EQ(gripper.info().held_count, 0U);
}

TEST_P(Grasp, APadPushesOtherClothButNotItsPatchUntilTheyHaveParted) {
  World world(def(), {.gravity = {}, .air_damping = 10});
  const Mesh mesh = sheet(0.1, 0.1, 0.01);
  const Cloth held = world.add_cloth(mesh);
  const Cloth other = world.add_cloth(mesh.moved(kZ * 0.02));
  const Body hand = world.add_body();
  const Shape pad = hand.add(sphere(kZ * 0.002, 0.01));
  const Gripper gripper = world.add_gripper(hand, {.radius = 0.015, .pad = pad.id});
  gripper.close();
  double height = 0;
  const auto rise = [&](double by) {
    for (int frame = 0; frame < 20; ++frame) {
      hand.move_to(pose(kZ * (height += by / 20)));
      world.step(kFrame);
    }
    return sphere(kZ * (height + 0.002), 0.01);
  };
  const muslin_shape_def lifted = rise(0.03);
  EXPECT_LT(clearance(held, lifted), -0.005);
  EXPECT_GT(clearance(other, lifted), 0);
  EXPECT_GT(mean_over(gripper.held(held), other.positions()).z, 0.04);

  gripper.open();
  EXPECT_GT(clearance(held, rise(0.06)), 0);
  const double before = held.centre().z;
  EXPECT_GT(clearance(held, rise(-0.09)), 0);
  EXPECT_LT(held.centre().z, before - 0.005);
  EXPECT_EQ(world.warnings(), std::vector<std::string>{});
}

}  // namespace
}  // namespace muslin::test
