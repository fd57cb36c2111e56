// A world's life: backends, schedules, changes between steps, awkward meshes and places, and failure.
#include <algorithm>
#include <limits>

#include "tests/solver/support/suite.h"

namespace muslin::test {
namespace {

MUSLIN_SUITE(Stepping, Quick, Quick);
MUSLIN_SUITE(Robustness, Quick, Full);

TEST(Backend, AutoTakesAGpuIfThereIsOneAndCudaSaysWhyNot) {
  const bool has_gpu = !is_unavailable(world_def(MUSLIN_BACKEND_CUDA));
  EXPECT_TRUE(has_gpu || mentions(muslin_last_error(), "CUDA")) << muslin_last_error();
  const World world(world_def(MUSLIN_BACKEND_AUTO));
  EXPECT_EQ(world.info().backend, has_gpu ? MUSLIN_BACKEND_CUDA : MUSLIN_BACKEND_CPU);
  EXPECT_STRNE(world.info().device, "");
}

TEST(Backend, AStepLeavesTheCallersDenormalsAlone) {
  World world(world_def(MUSLIN_BACKEND_CPU));
  world.add_cloth(sheet(0.1, 0.1, 0.05));
  world.step(kFrame);
  const volatile double least = std::numeric_limits<double>::min();
  EXPECT_GT(least / 2, 0);
}

TEST_P(Stepping, BodiesMoveInAWorldWithoutCloth) {
  World world(def());
  const Body body = world.add_body({sphere({}, 0.1)});
  body.move_to(pose(kX));
  EXPECT_EQ(body.position(), Vector{});
  world.step(0.25);
  world.step(0.25);
  EXPECT_EQ(body.position(), kX);
  EXPECT_EQ(world.info().time, 0.5);
  EXPECT_EQ(world.info().backend, def().backend);
  EXPECT_EQ(world.info().solver, def().solver);
}

TEST_P(Stepping, TakesTheSubstepAndIterationsThatItIsGiven) {
  muslin_world_def settings = def();
  settings.fixed_substep = 1.0 / 600;
  settings.iterations = 7;
  World world(settings);
  world.add_cloth(sheet(0.1, 0.1, 0.05));
  world.step(1.0 / 120);
  world.step(1.0 / 120);
  EXPECT_EQ(world.info().substep_count, 10U);
  EXPECT_DOUBLE_EQ(world.info().substep, 1.0 / 600);
  EXPECT_EQ(world.info().iterations, 7U);
  EXPECT_TRUE(world.warnings().empty());
}

TEST_P(Stepping, KeepsUnderTheLongestSubstep) {
  muslin_world_def settings = def();
  settings.max_substep = 1e-4;
  World world(settings);
  world.add_cloth(sheet(0.1, 0.1, 0.05));
  world.step(1.05e-3);
  EXPECT_LE(world.info().substep, 1e-4);
  EXPECT_DOUBLE_EQ(world.info().substep * static_cast<double>(world.info().substep_count), 1.05e-3);
}

TEST_P(Stepping, WarnsOnceOfTooFewIterations) {
  muslin_world_def settings = def();
  settings.fixed_substep = 0.005;
  settings.iterations = settings.linear_iterations = 1;
  World world(settings);
  const Cloth cloth = world.add_cloth(hanging_sheet(0.05, 0.05, 0.01), {.fabric = plain_fabric(5000)});
  cloth.pin(top_edge(cloth.mesh));
  world.run(0.02);
  ASSERT_EQ(world.warnings().size(), 1U);
  EXPECT_PRED2(mentions, world.warnings()[0], "iterations");
}

TEST_P(Stepping, PlacesAClothByItsPose) {
  World world(def());
  const Mesh mesh = sheet(0.1, 0.1, 0.05);
  muslin_pose placement = pose({1, 2, 3}, kX, 0.7);
  for (double& part : placement.orientation) part *= -5;
  const Cloth cloth = world.add_cloth(mesh, {.placement = placement, .velocity = kY});
  EXPECT_LT(greatest_distance(cloth.positions(), mesh.turned(kX, 0.7).moved({1, 2, 3}).points), 3e-7);
  EXPECT_EQ(cloth.velocities(), Points(mesh.points.size(), kY));
}

TEST_P(Stepping, ClothsAndBodiesJoinBetweenSteps) {
  World world(def());
  const Mesh mesh = sheet(0.1, 0.1, 0.05);
  const Cloth first = world.add_cloth(mesh);
  world.step(kFrame);
  const Points before = first.positions();
  const Cloth second = world.add_cloth(mesh.moved(kX), {.velocity = kZ * -1});
  const Body table = world.add_body({box({1, 0, -0.055}, {0.3, 0.3, 0.1})});
  EXPECT_EQ(first.positions(), before);
  world.step(kFrame);
  EXPECT_NEAR(first.velocity().z, -2 * kGravity * kFrame, 1e-3 * kGravity * kFrame);
  EXPECT_GT(second.centre().z, -0.005);
  EXPECT_LT(table.wrench().force.z, -second.weight());
  EXPECT_DOUBLE_EQ(world.info().time, 2 * kFrame);
}

TEST_P(Stepping, AFailedStepKeepsTheLastGoodState) {
  World world(def());
  const Body holder = world.add_body();
  const Cloth cloth = world.add_cloth(hanging_sheet(0.1, 0.1, 0.05));
  cloth.pin(top_edge(cloth.mesh), holder);
  world.step(kFrame);
  const Points positions = cloth.positions();
  const Points velocities = cloth.velocities();

  holder.move_to(pose(kX * 1e5));
  ASSERT_EQ(muslin_world_step(world.handle(), kFrame), MUSLIN_SIMULATION_FAILED);
  EXPECT_PRED2(mentions, muslin_last_error(), "0.01 s");
  EXPECT_EQ(world.info().time, kFrame);
  EXPECT_LT(greatest_distance(cloth.positions(), positions), 1e-8);  // each retry rounds them to floats anew
  EXPECT_EQ(cloth.velocities(), velocities);
  EXPECT_EQ(holder.position(), Vector{});

  holder.move_to(pose());
  world.step(kFrame);
  EXPECT_LT(greatest_distance(cloth.positions(), positions), kGravity * kFrame * kFrame);
}

/// A sheet that has sagged for a while over a ball at `site`, relative to that site.
Points drape(const muslin_world_def& def, const Mesh& mesh, Vector site = {}) {
  World world(def, {.air_density = 1.2, .air_damping = 10});
  world.add_body({sphere(kZ * -0.062, 0.06)}, 0.8, pose(site));
  const Cloth cloth = world.add_cloth(mesh, {.fabric = plain_fabric(100, 1e-4), .placement = pose(site)});
  world.run(0.4);
  Points points = cloth.positions();
  for (Vector& point : points) point = point - site;
  return points;
}

TEST_P(Robustness, ADrapeIsTheSameAHundredMetresAway) {
  const Mesh mesh = sheet(0.16, 0.16, 0.02);
  const Points here = drape(def(), mesh);
  EXPECT_GT(greatest_distance(here, mesh.points), 0.01);
  // Positions come back as floats, whose spacing out there is 8e-6 m.
  EXPECT_LT(greatest_distance(drape(def(), mesh, {100, -100, 100}), here), 5e-5);
}

TEST_P(Robustness, APlaneIsTheSameWhicheverOfItsPointsIsNamed) {
  const Vector normal = turn(kZ, kX, 0.3);
  World world(def(), {.gravity = normal * -kGravity, .air_damping = 10});
  world.add_body({plane(turn({60, 80, 0}, kX, 0.3), normal)});
  const Cloth cloth = world.add_cloth(sheet(0.1, 0.1, 0.025).moved(kZ * 0.002).turned(kX, 0.3));
  world.run(0.3);
  EXPECT_NEAR(dot(cloth.centre(), normal), plain_fabric().thickness / 2, 5e-5);
}

TEST_P(Robustness, WindingAndUnusedVerticesChangeNothing) {
  const Mesh tidy = sheet(0.16, 0.16, 0.02);
  Mesh untidy = tidy;
  for (size_t first = 0; first < untidy.triangles.size(); first += 9) {
    std::swap(untidy.triangles[first], untidy.triangles[first + 1]);
    std::swap_ranges(&untidy.pattern[2 * first], &untidy.pattern[2 * first + 2],
                     &untidy.pattern[2 * first + 2]);
  }
  const Vector stray{5, 0, -0.0625};
  untidy.points.insert(untidy.points.begin(), stray);
  for (uint32_t& vertex : untidy.triangles) ++vertex;

  // Any two orders of the sums end up to 0.25 mm apart at the default tolerance, which would hide a fault.
  muslin_world_def tight = def();
  tight.tolerance = 0.01;
  Points result = drape(tight, untidy);
  EXPECT_EQ(result.front(), stray);
  result.erase(result.begin());
  // Sums are taken in another order, and friction remembers rounding. The sheet sags by centimetres.
  EXPECT_LT(greatest_distance(result, drape(tight, tidy)), 1e-4);
}

// A caller that steps to given times leaves such remainders.
TEST_P(Robustness, VeryShortStepsDoNotDisturbARestingCloth) {
  World world(def(), {.air_damping = 20});
  world.add_body({box(kZ * -0.05, {0.1, 0.3, 0.1})});
  const Cloth cloth =
      world.add_cloth(sheet(0.16, 0.1, 0.02).moved(kZ * 0.002), {.fabric = plain_fabric(100, 1e-4)});
  world.run(0.6);
  const Points rest = cloth.positions();
  for (const double seconds : {1e-5, 1e-7, 1e-9}) {
    world.step(seconds);
    world.step(kFrame);
    EXPECT_LT(greatest_distance(cloth.positions(), rest), 5e-5) << "after a step of " << seconds << " s";
  }
}

TEST_P(Robustness, AddingABodyElsewhereDoesNotLoosenFriction) {
  World world(def(), {.gravity = turn(kZ * -kGravity, kX, 20 * kDegree)});
  world.add_body({plane()});
  const Cloth patch = world.add_cloth(sheet(0.06, 0.06, 0.02).moved(kZ * 0.001));
  world.run(0.3);
  const Vector held = patch.centre();
  for (int i = 1; i <= 10; ++i) {
    world.add_body({sphere(kZ * i, 0.1)});
    world.run(0.03);
  }
  // Friction may start afresh, and be missing for a substep or two. That is worth micrometres.
  EXPECT_LT(distance(patch.centre(), held), 1e-3);
}

TEST_P(Robustness, JawsThatClosePastEachOtherGiveNoWarningAndNoExplosion) {
  World world(def());
  world.add_body({plane()});
  const Body press = world.add_body({box(kZ * 0.015, {0.05, 0.05, 0.02})});
  const Cloth cloth = world.add_cloth(sheet(0.1, 0.1, 0.025).moved(kZ * 0.001));
  world.run(0.1, [&](double t) {
    press.move_to(pose(kZ * (-0.08 * t)));
    EXPECT_LT(greatest_norm(cloth.velocities()), 2) << "at " << t;
  });
  EXPECT_EQ(world.warnings(), std::vector<std::string>{});
}

}  // namespace
}  // namespace muslin::test
