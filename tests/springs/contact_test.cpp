// Both kinds of contact under springs and position Verlet.
#include "tests/springs/models.h"

namespace muslin::test {
namespace {

MUSLIN_ON_MODELS(SpringContact, Quick, kSpringsFull, kSpringsCheap, kEulerCheap, kRk4Full, kLinksFull,
                 kLinksCheap);

TEST_P(SpringContact, ClothRestsOnEveryShapeAndWeighsOnIt) {
  for (const muslin_shape_def& shape :
       {plane(), box(kZ * -0.05, {0.07, 0.07, 0.1}), sphere(kZ * -0.15, 0.15),
        capsule({-0.1, 0, -0.15}, {0.1, 0, -0.15}, 0.15), cylinder(kZ * -0.1, {}, 0.1)}) {
    SCOPED_TRACE(::testing::Message() << "shape type " << shape.type);
    World world(GetParam().def(), {.air_damping = 20});
    const Body body = world.add_body({shape}, 1);
    const Cloth cloth = world.add_cloth(grid(5, 5, 0.025).moved(kZ * 0.005), {.fabric = calm_fabric()});
    world.step(0.5);
    world.step(0.1);
    EXPECT_NEAR(-body.wrench().force.z / cloth.weight(), 1, 0.02);
    EXPECT_GT(cloth.positions()[12].z, 0.3 * kThickness);
    EXPECT_LT(cloth.positions()[12].z, 2 * kThickness);
    EXPECT_FALSE(world.contacts().empty());
    EXPECT_EQ(world.warnings(), std::vector<std::string>{});
  }
}

TEST_P(SpringContact, FrictionFollowsCoulomb) {
  constexpr double kFriction = 0.5, kTime = 0.4;
  for (const double slope : {22 * kDegree, 35 * kDegree}) {
    World world(GetParam().def(), {.gravity = Vector{std::sin(slope), 0, -std::cos(slope)} * kGravity});
    world.add_body({plane()}, kFriction);
    const Cloth cloth =
        world.add_cloth(grid(4, 4, 0.03).moved(kZ * (kThickness / 2)), {.fabric = calm_fabric()});
    world.step(0.1);
    const double start = cloth.centre().x;
    world.step(kTime - 0.1);
    const double acceleration = std::max(kGravity * (std::sin(slope) - kFriction * std::cos(slope)), 0.0);
    const double expected = acceleration / 2 * (kTime * kTime - 0.1 * 0.1);
    EXPECT_NEAR(cloth.centre().x - start, expected, 0.05 * expected + 1e-4) << slope / kDegree << " degrees";
  }
}

TEST_P(SpringContact, ASheetCatchesABodyWithMass) {
  World world(GetParam().def(), {.air_damping = 30});
  const Body frame = world.add_body();
  const Cloth cloth = world.add_cloth(grid(7, 7, 0.02), {.fabric = calm_fabric(60)});
  cloth.pin(cloth.mesh.where([](Vector p) { return std::max(std::abs(p.x), std::abs(p.y)) > 0.059; }), frame);
  const Body ball = world.add_body(massive(0.02), {sphere(kZ * 0.043, 0.04)});
  world.step(0.6);
  world.step(0.6);
  EXPECT_GT(ball.position().z, -0.03);
  EXPECT_LT(norm(ball.velocity()), 0.2);
  EXPECT_NEAR(-frame.wrench().force.z / (cloth.weight() + 0.02 * kGravity), 1, 0.1);
}

/// A strip is lowered onto a floor end first, and folds up on itself.
struct Heap {
  static constexpr uint32_t kWidth = 5, kLength = 24;
  static constexpr double kSpacing = 0.02;

  explicit Heap(const muslin_world_def& def)
      : world(def, {.air_density = 1.2}),
        floor(world.add_body({plane()})),
        cloth(world.add_cloth(grid(kWidth, kLength, kSpacing).mapped([](Vector p) {
          return Vector{p.x, 0.01 * std::sin(40 * p.y + 9 * p.x), p.y + 0.25};
        }),
                              {.fabric = calm_fabric(40)})) {}

  /// Of the vertices that no spring joins: those that are neither in one square nor two apart on a thread.
  [[nodiscard]] double least_distance(bool bending) const {
    const Points now = cloth.positions();
    double least = 1;
    for (int a = 0; a < std::ssize(now); ++a) {
      for (int b = 0; b < a; ++b) {
        const int across = std::abs(a % static_cast<int>(kWidth) - b % static_cast<int>(kWidth));
        const int along = a / static_cast<int>(kWidth) - b / static_cast<int>(kWidth);
        if (std::max(across, along) > 1 && !(bending && across + along == 2))
          least = std::min(least, distance(now[a], now[b]));
      }
    }
    return least;
  }

  World world;
  Body floor;
  Cloth cloth;
};

MUSLIN_ON_MODELS(Marbles, Quick, kSpringsCheap, kEulerCheap, kLinksCheap);

TEST_P(Marbles, NeverOverlapUnlessASpringJoinsThem) {
  for (const double radius : {0.006, 0.011}) {  // the larger overlap their joined neighbours
    muslin_world_def def = GetParam().def();
    def.marble_radius = radius;
    const Heap heap(def);
    double least = 1;
    for (int frame = 0; frame < 80; ++frame) {
      heap.world.step(kFrame);
      least = std::min(least, heap.least_distance(def.solver == MUSLIN_SOLVER_SPRINGS));
      for (const Vector& point : heap.cloth.positions()) ASSERT_GT(point.z, 0);
    }
    EXPECT_GT(least, 2 * radius - 1e-6);
    EXPECT_LT(least, 2.1 * radius) << "some did touch";
    EXPECT_NEAR(distance(heap.cloth.positions()[1], heap.cloth.positions()[2]), Heap::kSpacing, 0.001);
    EXPECT_EQ(heap.world.warnings(), std::vector<std::string>{});
  }
}

TEST_P(Marbles, KeepMomentumBetweenTwoCloths) {
  World world(GetParam().def(), {.gravity = {}});
  const Cloth thrown = world.add_cloth(grid(4, 4, 0.02).moved({0.007, 0.003, 0.03}),
                                       {.fabric = calm_fabric(), .velocity = kZ * -1});
  const Cloth struck = world.add_cloth(grid(6, 6, 0.02), {.fabric = calm_fabric()});
  world.step(0.1);
  EXPECT_GT(thrown.centre().z, struck.centre().z);
  EXPECT_LT(distance(thrown.velocity() + struck.velocity() * (struck.mass / thrown.mass), kZ * -1), 1e-3);
}

MUSLIN_ON_MODELS(FullSpringContact, Quick, kSpringsFull, kLinksFull);

TEST_P(FullSpringContact, LetsNothingCross) {
  const Heap heap(GetParam().def());
  for (int frame = 0; frame < 60; ++frame) {  // its last folds topple until about 0.9 s
    heap.world.step(2 * kFrame);
    ASSERT_EQ(heap.world.crossing_count(), 0U) << "frame " << frame;
  }
  const std::vector<muslin_contact> contacts = heap.world.contacts();
  EXPECT_TRUE(
      std::ranges::any_of(contacts, [](const muslin_contact& contact) { return contact.other_cloth != 0; }));
  EXPECT_LT(norm(heap.cloth.velocity()), 0.05);
}

}  // namespace
}  // namespace muslin::test
