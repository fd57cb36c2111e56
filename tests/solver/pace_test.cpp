// Projective dynamics takes long substeps where the motion allows, and gives the same physics with them.
#include "tests/solver/support/suite.h"

namespace muslin::test {
namespace {

muslin_world_def projective() { return world_def(MUSLIN_BACKEND_CPU, MUSLIN_SOLVER_PD); }

/// Substeps a second, once the start is forgotten.
double rate_while(const World& world, const std::function<void(double)>& move) {
  world.run(0.5, move);
  const uint64_t before = world.info().substep_count;
  world.run(0.5, move);
  return static_cast<double>(world.info().substep_count - before) / 0.5;
}

/// A sheet sways from a hand, or lies on a tray.
double rate_of_swaying(const muslin_world_def& def, double radians_a_second, bool lies = true) {
  World world(def);
  const Body body = world.add_body({box(kZ * (lies ? -0.01 : -1), {0.3, 0.3, 0.02})}, 2);
  const Cloth cloth = world.add_cloth(lies ? sheet(0.1, 0.1, 0.01).moved(kZ * (kThickness / 2))
                                           : hanging_sheet(0.1, 0.1, 0.01));
  if (!lies) cloth.pin(top_edge(cloth.mesh), body);
  return rate_while(world, [&](double time) {
    body.move_to(pose(kX * (0.008 * (1 - std::cos(radians_a_second * time)))));
  });
}

// A frame of 10 ms has three substeps of at most 1/240 s, and six of 1/600 s.
TEST(Pace, OnlySlowMotionInContactTakesLongSubsteps) {
  EXPECT_EQ(rate_of_swaying(projective(), 2), 300);
  EXPECT_GE(rate_of_swaying(projective(), 40), 600);
  EXPECT_EQ(rate_of_swaying(projective(), 2, false), 600);
  muslin_world_def sleepless = projective();
  sleepless.sleep = MUSLIN_SWITCH_OFF;
  EXPECT_EQ(rate_of_swaying(sleepless, 0), 600);
}

/// Sheets lie slack over a ball. What the solves of long substeps leave would keep their folds ringing.
TEST(Pace, ClothThatNothingDrivesComesToRest) {
  for (const double turn : {0.00001, 0.00002, 0.00003}) {
    World world(projective(), {.air_damping = 3});
    world.add_body({plane(), sphere(kZ * 0.05, 0.05)});
    std::vector<Cloth> pile;
    pile.reserve(4);
    for (int k = 0; k < 4; ++k)
      pile.push_back(
          world.add_cloth(sheet(0.3, 0.3, 0.025).turned(kZ, 0.4 * k + turn).moved(kZ * (0.2 + 0.02 * k))));
    world.run(2.7);
    for (const Cloth& cloth : pile) EXPECT_LT(greatest_norm(cloth.velocities()), 0.02) << turn;
  }
}

TEST(Pace, TheCallersBoundHolds) {
  muslin_world_def def = projective();
  def.max_substep = 1.0 / 400;
  EXPECT_EQ(rate_of_swaying(def, 2), 400);
}

TEST(Pace, AStepOfTwoMillisecondsIsOneSubstep) {
  World world(projective());
  const Cloth cloth = world.add_cloth(hanging_sheet(0.1, 0.1, 0.02));
  cloth.pin(top_edge(cloth.mesh));
  world.run(0.2);
  const uint64_t before = world.info().substep_count;
  for (int step = 0; step < 10; ++step) world.step(0.002);
  EXPECT_EQ(world.info().substep_count - before, 10U);
}

// Its cells shrink to under a millimetre in the middle. Halving would take 64 substeps for each usual one.
TEST(Pace, TinyTrianglesThatStartOutStrainedDoNotShortenTheSubsteps) {
  constexpr double kHalf = 0.06;
  const auto graded = [](double x) { return x * (0.03 + 0.97 * x * x / (kHalf * kHalf)); };
  const Mesh even = sheet(2 * kHalf, 2 * kHalf, kHalf / 5);
  Mesh mesh = even.mapped([&](Vector p) { return Vector{graded(p.x), graded(p.y), 0}; });
  for (size_t corner = 0; corner < mesh.triangles.size(); ++corner) {
    mesh.pattern[2 * corner] = static_cast<float>(mesh.points[mesh.triangles[corner]].x);
    mesh.pattern[2 * corner + 1] = static_cast<float>(mesh.points[mesh.triangles[corner]].y);
  }
  for (size_t vertex = 0; vertex < mesh.points.size(); ++vertex) {
    const auto k = static_cast<double>(vertex);
    mesh.points[vertex] =
        mesh.points[vertex] + Vector{std::sin(1.7 * k), std::sin(2.9 * k), std::sin(4.3 * k)} * 1e-4;
  }
  World world(projective());
  const Cloth cloth = world.add_cloth(mesh, {.fabric = preset_named("cotton_jersey")});
  world.run(0.05);
  EXPECT_LT(world.info().substep_count, 0.05 * 600 * 4);
  EXPECT_NEAR(cloth.velocity().z, -0.05 * kGravity, 0.01);
}

// The patch has a thirtieth of the mass, so the world's residual hardly shows its error.
TEST(Pace, ASmallStiffPatchSlidesOnALargeSheetAsCoulombSays) {
  constexpr double kSlope = 0.66, kCoefficient = 0.5;
  for (const char* name : {"cotton_jersey", "poplin", "denim"}) {
    muslin_fabric fabric = preset_named(name);
    fabric.friction = kCoefficient;
    World world(projective());
    const Cloth ground = world.add_cloth(sheet(0.15, 0.5, 0.03).moved(kY * 0.19), {.fabric = fabric});
    ground.pin(ground.mesh.all());
    // Cloth that lies on a floor nearby makes long substeps pay.
    world.add_body({plane(kZ * -0.1)}, 2);
    world.add_cloth(sheet(0.2, 0.2, 0.02).moved(kZ * (fabric.thickness / 2 - 0.1)), {.fabric = fabric});
    const Cloth patch = world.add_cloth(sheet(0.06, 0.06, 0.02).turned(kZ, 0.2).moved(kZ * fabric.thickness),
                                        {.fabric = fabric});
    world.run(0.1);
    world.set_environment({.gravity = Vector{0, std::sin(kSlope), -std::cos(kSlope)} * kGravity});
    const uint64_t before = world.info().substep_count;
    world.run(0.3);
    const double exact = 0.3 * kGravity * (std::sin(kSlope) - kCoefficient * std::cos(kSlope));
    EXPECT_NEAR(patch.velocity().y, exact, 0.02 * exact) << name;
    EXPECT_LT(world.info().substep_count - before, 0.3 * 400) << name;
  }
}

}  // namespace
}  // namespace muslin::test
