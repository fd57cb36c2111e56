// Cylinders and meshes, what each shape may have of its own, and the forces that are reported.
#include <algorithm>

#include "tests/solver/support/suite.h"
#include "tests/solver/support/sweep.h"

namespace muslin::test {
namespace {

MUSLIN_SUITE(Shapes, Quick, Full);
MUSLIN_SUITE(LargeMesh, Full, Full);
MUSLIN_SUITE(Loads, Quick, Full);

/// How far the middle of plain_fabric() rests from a body, and a tenth of that.
constexpr double kRest = 0.001;
constexpr double kSlack = 1e-4;

Mesh patch(Vector at = {}) { return sheet(0.06, 0.06, 0.02).turned(kZ, 0.2).moved(at + kZ * kRest); }

TEST_P(Shapes, ACylinderHasFlatEnds) {
  World world(def(), {.air_damping = 20});
  const Body drum = world.add_body({cylinder(kZ * -0.1, {}, 0.05)});
  const Cloth cloth = world.add_cloth(patch(kZ * 0.003));
  world.run(0.3);
  for (const Vector& point : cloth.positions()) EXPECT_NEAR(point.z, kRest, kSlack);
  EXPECT_NEAR(-drum.wrench().force.z, cloth.weight(), 0.01 * cloth.weight());
}

TEST_P(Shapes, AStripWrapsACylindersRoundSide) {
  constexpr double kRadius = 0.04;
  constexpr double kCell = 0.01;
  World world(def(), {.air_damping = 10});
  world.add_body({cylinder(kX * -0.05, kX * 0.05, kRadius)}, 0.8);
  const Cloth cloth = world.add_cloth(sheet(0.03, 0.2, kCell).moved(kZ * (kRadius + 0.002)),
                                      {.fabric = plain_fabric(100, 1e-6)});
  world.run(0.6);
  const Points end = cloth.positions();
  // It is the edges that touch, so the vertices stand off by the sag of a chord.
  for (const uint32_t vertex : cloth.mesh.where([](Vector p) { return std::abs(p.y) < 0.035; })) {
    EXPECT_GT(std::hypot(end[vertex].y, end[vertex].z), kRadius + 0.6 * kRest);
    EXPECT_LT(std::hypot(end[vertex].y, end[vertex].z),
              kRadius + kRest + kSlack + kCell * kCell / (8 * kRadius));
  }
}

TEST_P(Shapes, AnOpenMeshHoldsClothOnEitherSide) {
  for (const double up : {1.0, -1.0}) {
    World world(def(), {.gravity = kZ * (-up * kGravity), .air_damping = 20});
    const Body shelf = world.add_body();
    shelf.add(sheet(0.2, 0.2, 0.1));
    const Cloth cloth = world.add_cloth(patch(kZ * (0.01 * up)));
    world.run(0.3);
    EXPECT_NEAR(cloth.centre().z, up * kRest, kSlack);
    EXPECT_NEAR(-up * shelf.wrench().force.z, cloth.weight(), 0.01 * cloth.weight());
  }
}

/// Drops a sheet into a bowl, whose convex hull would hold it at z = 0.
void expect_settles_in_bowl(const muslin_world_def& def, const Mesh& bowl, double radius) {
  World world(def, {.air_damping = 15});
  const Body body = world.add_body();
  body.add(bowl);
  const Cloth cloth = world.add_cloth(patch(kZ * (-0.8 * radius)));
  world.run(0.5);
  EXPECT_LT(cloth.centre().z, -0.85 * radius);
  EXPECT_LT(greatest_norm(cloth.positions()), radius);
  EXPECT_LT(distance(body.wrench().force, kZ * -cloth.weight()), 0.01 * cloth.weight());
  EXPECT_TRUE(world.warnings().empty());
}

TEST_P(Shapes, ClothSettlesInAConcaveMesh) { expect_settles_in_bowl(def(), globe(0.1, 6, 16, kPi / 2), 0.1); }

TEST_P(LargeMesh, ClothSettlesInABowlOfAHundredThousandTriangles) {
  const Mesh bowl = globe(0.1, 160, 316, kPi / 2);
  ASSERT_GE(bowl.triangles.size() / 3, 100'000U);
  expect_settles_in_bowl(def(), bowl, 0.1);
}

TEST_P(Shapes, AMeshActsAsTheBoxThatItDescribesHoweverItIsWound) {
  const Vector size{0.08, 0.2, 0.04};
  const auto drape = [&](const std::function<void(const Body&)>& add) {
    World world(def(), {.air_damping = 20});
    add(world.add_body({}, 0.8, pose(kZ * -0.02)));
    const Cloth cloth =
        world.add_cloth(sheet(0.16, 0.06, 0.02).moved(kZ * 0.002), {.fabric = plain_fabric(100, 1e-4)});
    world.run(0.4);
    return cloth.positions();
  };
  const Points expected = drape([&](const Body& body) { body.add(box({}, size)); });
  for (const Mesh& mesh : {brick(size), brick(size).inside_out()}) {
    EXPECT_LT(greatest_distance(drape([&](const Body& body) { body.add(mesh); }), expected), 2 * kSlack);
  }
}

TEST_P(Shapes, ADeformingMeshCarriesClothAlongAndThenStays) {
  World world(def());
  const Mesh flat = sheet(0.2, 0.2, 0.1);
  const Vector axis{0, 0.6, 0.8};
  const Body body = world.add_body({}, 0.8, pose({}, axis, 1));
  const Shape floor = body.add(flat.turned(axis, -1));
  const Cloth cloth = world.add_cloth(patch());
  const Vector travel{0.03, 0, 0.02};
  world.run(0.5, [&](double t) {
    floor.deform(flat.moved(travel * ((1 - std::cos(2 * kPi * t)) / 2)).turned(axis, -1).points);
  });
  world.run(0.1);
  EXPECT_LT(greatest_distance(cloth.positions(), cloth.mesh.moved(travel).points), 5e-4);
  EXPECT_NEAR(-floor.wrench().force.z, cloth.weight(), 0.01 * cloth.weight());
}

TEST_P(Shapes, ABulgeThatShootsOutOfAMeshDoesNotComeThroughTheCloth) {
  constexpr double kSubstep = 1.0 / 1200;
  muslin_world_def settings = def();
  settings.fixed_substep = kSubstep;
  World world(settings);
  const Mesh flat = sheet(0.12, 0.12, 0.02);
  const Shape skin = world.add_body().add(flat);
  const Cloth cloth = world.add_cloth(patch());
  SweepChecker checker;
  checker.add_obstacle(flat);
  checker.add_cloth(cloth.mesh);
  for (int i = 1; i <= 12; ++i) {
    const Mesh bulged =
        flat.mapped([&](Vector p) { return p + kZ * (5 * kSubstep * i * std::exp(-dot(p, p) / 4e-4)); });
    skin.deform(bulged.points);
    world.step(kSubstep);
    ASSERT_FALSE(checker.advance({bulged.points, cloth.positions()})) << "substep " << i;
  }
  EXPECT_GT(cloth.centre().z, 0.01);
}

TEST_P(Shapes, EachHasItsOwnFrictionOrItsBodys) {
  constexpr double kAngle = 25 * kDegree;
  World world(def());
  muslin_shape_def slippery = box({0.1, 0, -0.01}, {0.15, 0.5, 0.02});
  slippery.friction = 0.2;
  world.add_body({box({-0.1, 0, -0.01}, {0.15, 0.5, 0.02}), slippery}, 0.8);
  const Cloth held = world.add_cloth(patch(kX * -0.1));
  const Cloth sliding = world.add_cloth(patch(kX * 0.1));
  world.run(0.1);
  world.set_environment({.gravity = turn(kZ * -kGravity, kX, kAngle)});
  world.run(0.2);
  EXPECT_LT(held.centre().y, kSlack);
  const double expected = 0.2 * kGravity * (std::sin(kAngle) - 0.2 * std::cos(kAngle));
  EXPECT_NEAR(sliding.velocity().y, expected, 0.03 * expected);
}

TEST_P(Shapes, AMarginKeepsClothThatMuchFurtherAway) {
  constexpr double kMargin = 0.004;
  for (muslin_shape_def shape :
       {plane(), box(kZ * -0.05, {0.2, 0.2, 0.1}), cylinder(kZ * -0.1, {}, 0.06), sphere(kZ * -20, 20)}) {
    World world(def(), {.air_damping = 20});
    shape.margin = kMargin;
    world.add_body({shape});
    const Cloth cloth = world.add_cloth(patch(kZ * (kMargin + 0.002)));
    world.run(0.2);
    EXPECT_NEAR(cloth.centre().z, kMargin + kRest, kSlack) << "type " << shape.type;
  }
}

TEST_P(Loads, EachShapeCarriesWhatLiesOnItAndTheBodyTheirSumAndItsPins) {
  World world(def(), {.air_damping = 20});
  const Vector origin{0.05, 0.3, 0};
  const Body body = world.add_body({}, 0.5, pose(origin));
  const Shape left = body.add(box(Vector{-0.1, 0, -0.01} - origin, {0.15, 0.15, 0.02}));
  const Shape idle = body.add(sphere(kZ, 0.1));
  const Shape right = body.add(brick({0.15, 0.15, 0.02}).moved(Vector{0.1, 0, -0.01} - origin));
  const Cloth small = world.add_cloth(patch(kX * -0.1));
  const Cloth large = world.add_cloth(sheet(0.1, 0.1, 0.025).moved({0.1, 0, kRest}));
  const Cloth pinned = world.add_cloth(patch(kY));
  pinned.pin(pinned.mesh.all(), body);
  world.run(0.3);

  const auto expect_bears = [&](const Wrench& wrench, const Cloth& cloth) {
    const Vector weight = kZ * -cloth.weight();
    const Vector moment = cross(cloth.centre() - origin, weight);
    EXPECT_LT(distance(wrench.force, weight), 0.01 * norm(weight));
    EXPECT_LT(distance(wrench.torque, moment), 0.01 * norm(moment));
  };
  expect_bears(left.wrench(), small);
  expect_bears(right.wrench(), large);
  EXPECT_EQ(idle.wrench().force, Vector{});
  expect_bears({body.wrench().force - left.wrench().force - right.wrench().force,
                body.wrench().torque - left.wrench().torque - right.wrench().torque},
               pinned);
}

/// Of all listed contacts on one cloth, about the world's origin.
Wrench sum_on(const Cloth& cloth, const std::vector<muslin_contact>& contacts) {
  Wrench sum;
  for (const muslin_contact& contact : contacts) {
    const double side = (contact.cloth == cloth.id ? 1 : 0) - (contact.other_cloth == cloth.id ? 1 : 0);
    sum.force = sum.force + vector_of(contact.force) * side;
    sum.torque = sum.torque + cross(vector_of(contact.position), vector_of(contact.force)) * side;
  }
  return sum;
}

void expect_balanced(const Cloth& cloth, const std::vector<muslin_contact>& contacts) {
  const Wrench sum = sum_on(cloth, contacts);
  const Vector support = kZ * cloth.weight();
  EXPECT_LT(distance(sum.force, support), 0.02 * cloth.weight());
  EXPECT_LT(distance(sum.torque, cross(cloth.centre(), support)), 0.002 * cloth.weight());  // an arm of 2 mm
}

TEST_P(Loads, TheListedContactsBalanceEachLayerOfAStack) {
  World world(def(), {.air_damping = 20});
  const Body floor = world.add_body();
  const Shape ground = floor.add(plane());
  const Cloth lower = world.add_cloth(sheet(0.12, 0.12, 0.03).moved({0.02, 0, kRest}));
  const Cloth upper = world.add_cloth(patch({0.03, 0.01, 2 * kRest}));
  EXPECT_TRUE(world.contacts().empty());
  world.run(0.3);
  const std::vector<muslin_contact> contacts = world.contacts();
  expect_balanced(lower, contacts);
  expect_balanced(upper, contacts);
  for (const muslin_contact& contact : contacts) {
    const bool with_floor = contact.other_cloth == 0;
    EXPECT_EQ(contact.body, with_floor ? floor.id : 0);
    EXPECT_EQ(contact.shape, with_floor ? ground.id : 0);
    EXPECT_NEAR(contact.position[2], contact.cloth == upper.id ? 3 * kRest : kRest, 2 * kSlack);
    EXPECT_NEAR(norm(vector_of(contact.normal)), 1, 1e-5);
    EXPECT_GT(contact.normal[2] * (with_floor || contact.cloth == upper.id ? 1 : -1), 0.9);
  }
}

TEST_P(Loads, ContactsWithABallLieOnTheClothAndPointAwayFromItsCentre) {
  World world(def(), {.air_damping = 20});
  const Vector centre{0.01, 0, -0.06};
  world.add_body({sphere(centre, 0.06)}, 0.8);
  const Cloth cloth = world.add_cloth(sheet(0.1, 0.1, 0.02).moved({0.013, 0.002, 0.002}));
  world.run(0.6);
  expect_balanced(cloth, world.contacts());
  for (const muslin_contact& contact : world.contacts()) {
    const Vector out = vector_of(contact.position) - centre;
    EXPECT_NEAR(norm(out), 0.06 + 0.8 * kRest, 0.2 * kRest);  // between the stop and the cushion's top
    EXPECT_LT(distance(vector_of(contact.normal), out * (1 / norm(out))), 1e-3);
  }
}

TEST_P(Loads, ContactsSayWhetherTheyStick) {
  World world(def());
  world.add_body({plane()}, 0.5);
  const Cloth cloth = world.add_cloth(patch());
  world.run(0.1);
  for (const double slope : {0.3, 0.7}) {
    world.set_environment({.gravity = Vector{0, slope, -1} * kGravity});
    world.run(0.2);
    ASSERT_EQ(world.contacts().size(), cloth.mesh.points.size());
    for (const muslin_contact& contact : world.contacts()) EXPECT_EQ(contact.sticks, slope < 0.5 ? 1U : 0U);
    const Vector expected = Vector{0, -std::min(slope, 0.5), 1} * cloth.weight();
    EXPECT_LT(distance(sum_on(cloth, world.contacts()).force, expected), 0.01 * cloth.weight());
  }
}

TEST_P(Loads, AShortListIsFilledAndNoMore) {
  World world(def());
  world.add_body({plane()});
  world.add_cloth(patch());
  world.run(0.05);
  muslin_contact some[3] = {};
  uint32_t count = 0;
  check(muslin_world_get_contacts(world.handle(), some, sizeof(muslin_contact), 2, &count));
  EXPECT_EQ(count, patch().points.size());
  EXPECT_EQ(vector_of(some[1].force), vector_of(world.contacts().at(1).force));
  EXPECT_EQ(some[2].cloth, 0U);
}

}  // namespace
}  // namespace muslin::test
