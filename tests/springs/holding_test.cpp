// Pins, grippers and stitches under springs and position Verlet.
#include "tests/springs/models.h"

namespace muslin::test {
namespace {

MUSLIN_ON_MODELS(SpringHolding, Quick, kSpringsFull, kEulerCheap, kRk4Full, kLinksCheap,
                 Model{"capped", MUSLIN_SOLVER_SPRINGS, MUSLIN_CONTACT_CHEAP, MUSLIN_INTEGRATOR_VERLET,
                       1e-7});

Mesh hanging_grid() { return grid(4, 5, 0.03).turned(kX, kPi / 2); }

TEST_P(SpringHolding, PinsFeelTheMomentumThatTheyGive) {
  World world(GetParam().def());
  const Body hand = world.add_body();
  const Cloth cloth = world.add_cloth(hanging_grid(), {.fabric = calm_fabric()});
  cloth.pin(first_vertices(4), hand);
  hand.move_to(pose({0.01, 0.02, 0.01}));
  world.step(0.05);
  const Vector expected = kZ * -cloth.weight() - cloth.velocity() * (cloth.mass / 0.05);
  EXPECT_LT(distance(hand.wrench().force, expected), 1e-3 * cloth.weight());
}

TEST_P(SpringHolding, ACompliantGripperGivesByItsLoad) {
  for (const double compliance : {0.5, 1e-5}) {
    World world(GetParam().def(), {.air_damping = 15});
    const Cloth cloth = world.add_cloth(hanging_grid(), {.fabric = calm_fabric()});
    const Gripper gripper = world.add_gripper(world.add_body(), {.compliance = compliance});
    gripper.close_on(cloth, first_vertices(4));
    world.step(1.2);
    world.step(0.02);
    EXPECT_NEAR(-gripper.force().z / cloth.weight(), 1, 0.01);
    const double sag = 0.06 - mean_over(first_vertices(4), cloth.positions()).z;
    EXPECT_NEAR(sag, compliance * cloth.weight() / 4, 5e-5);
  }
}

TEST_P(SpringHolding, AGripperSlipsAtItsLimit) {
  for (const double share : {0.5, 3.0}) {
    World world(GetParam().def());
    const Cloth cloth = world.add_cloth(hanging_grid(), {.fabric = calm_fabric()});
    const Gripper gripper = world.add_gripper(world.add_body(), {.max_force = share * cloth.weight()});
    gripper.close_on(cloth, first_vertices(4));
    world.step(0.1);
    EXPECT_EQ(gripper.info().state, share < 1 ? MUSLIN_GRIPPER_SLIPPED : MUSLIN_GRIPPER_CLOSED);
  }
}

TEST_P(SpringHolding, ClothPullsAlongABodyThatItIsPinnedTo) {
  World world(GetParam().def(), {.gravity = {}});
  const Cloth cloth = world.add_cloth(grid(4, 5, 0.03), {.fabric = calm_fabric(), .velocity = kY * -0.2});
  muslin_body_def def = massive(0.02);
  def.inertia[0] = def.inertia[1] = def.inertia[2] = 1e-3;
  const Body body = world.add_body(def, {});
  cloth.pin(first_vertices(4), body);
  world.step(0.3);
  EXPECT_NEAR((cloth.velocity().y * cloth.mass + body.velocity().y * def.mass) / cloth.mass, -0.2, 0.004);
  EXPECT_LT(body.position().y, -0.003);
}

TEST_P(SpringHolding, StitchesCloseASeam) {
  World world(GetParam().def(), {.gravity = {}, .air_damping = 50});
  const Mesh panel = grid(3, 3, 0.03);
  const Cloth cloth = world.add_cloth(panel.joined(panel.moved(kY * -0.1)),
                                      {.fabric = calm_fabric(), .stitches = {6, 9, 7, 10, 8, 11}});
  world.step(0.04);
  EXPECT_NEAR(distance(cloth.positions()[7], cloth.positions()[10]), 0.02, 0.002);
  world.step(0.2);
  EXPECT_LT(distance(cloth.positions()[7], cloth.positions()[10]), 2e-4);
}

}  // namespace
}  // namespace muslin::test
