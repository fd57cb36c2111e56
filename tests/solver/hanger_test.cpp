// The main job: the generated shirt settles on the generated hanger, is shaken, and comes to rest.
#include "tests/solver/support/clearance.h"
#include "tests/solver/support/suite.h"

namespace muslin::test {
namespace {

MUSLIN_SUITE(Shirt, Quick, Full);

/// 5 cm at 1 Hz from 3 s to 5 s, under an envelope that starts and ends at rest.
double sway(double t) {
  return t > 3 && t < 5 ? 0.05 * std::sin(2 * kPi * (t - 3)) * std::pow(std::sin(kPi * (t - 3) / 2), 2) : 0;
}

std::vector<muslin_shape_def> hanger_shapes(const muslin_hanger_def& def) {
  uint32_t count = 0;
  check(muslin_hanger_get_shape_count(&def, &count));
  std::vector<muslin_shape_def> shapes(count, initialised(muslin_shape_def_init));
  for (uint32_t i = 0; i < count; ++i) check(muslin_hanger_get_shape(&def, i, &shapes[i]));
  return shapes;
}

double rms_speed(const Cloth& cloth) {
  Points squares = cloth.velocities();
  for (Vector& v : squares) v = kX * dot(v, v);
  return std::sqrt(cloth.mesh.mean(squares).x);
}

TEST_P(Shirt, StaysOnAShakenHangerAndNeverCrossesItOrItself) {
  muslin_world_def settings = def();
  settings.max_substep = 1.0 / 600;
  World world(settings, {.air_density = 1.2});
  const auto design = initialised(muslin_hanger_def_init);
  const std::vector<muslin_shape_def> shapes = hanger_shapes(design);
  const Body hanger = world.add_body(shapes, 0.3);
  const Cloth shirt = world.add_cloth(tshirt(), {.fabric = initialised(muslin_fabric_init)});

  double mean_load = 0;
  double fastest_sideways = 0;
  for (int tenth = 1; tenth <= 60; ++tenth) {
    SCOPED_TRACE(::testing::Message() << "at " << 0.1 * tenth << " s");
    world.run(0.1, [&](double t) {
      hanger.move_to(pose(kX * sway(t)));
      if (tenth > 20 && tenth <= 30) mean_load -= hanger.wrench().force.z * kFrame;
    });
    ASSERT_GT(least_gap({shirt}), 0);
    for (const muslin_shape_def& shape : shapes) ASSERT_GT(clearance(shirt, shape, hanger.position()), 0);
    for (const uint32_t outermost : {design.pads_per_arm - 1, 2 * design.pads_per_arm - 1}) {
      const double* pad = shapes[outermost].center;
      ASSERT_GT(winding_number(shirt, hanger.position() + Vector{pad[0], pad[1], pad[2]}), 0.5);
    }
    // A fall along the whole shirt gives 3.7 m/s, and the hanger moves at 0.3 m/s.
    ASSERT_LT(greatest_norm(shirt.velocities()), 4);
    if (tenth == 30) {
      EXPECT_LT(rms_speed(shirt), 0.05);
    }
    if (tenth > 30) fastest_sideways = std::max(fastest_sideways, std::abs(shirt.velocity().x));
  }
  EXPECT_NEAR(mean_load, shirt.weight(), 0.02 * shirt.weight());
  EXPECT_GT(fastest_sideways, 0.15);
  EXPECT_LT(rms_speed(shirt), fastest_sideways / 2);
  EXPECT_TRUE(world.warnings().empty());
}

/// It falls onto the hanger, and no part of it gets much faster than by falling all the time.
TEST(HungWeave, DoesNotBlowUpUnderASingleIteration) {
  constexpr double kTime = 0.15;
  muslin_world_def settings = world_def(MUSLIN_BACKEND_CPU, MUSLIN_SOLVER_PD);
  settings.iterations = 1;
  World world(settings, {.air_density = 1.2});
  world.add_body(hanger_shapes(initialised(muslin_hanger_def_init)), 0.3);
  const Cloth shirt = world.add_cloth(tshirt(), {.fabric = preset_named("poplin")});
  for (int step = 0; step < kTime * 600; ++step) {
    world.step(1.0 / 600);
    ASSERT_LT(greatest_norm(shirt.velocities()), 3 * kGravity * kTime) << step;
  }
  EXPECT_LT(world.info().iteration_count, 2 * world.info().substep_count);
}

}  // namespace
}  // namespace muslin::test
