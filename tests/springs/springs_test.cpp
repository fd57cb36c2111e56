// Which springs a mesh gets, and how stiff they are.
#include "tests/springs/models.h"

namespace muslin::test {
namespace {

using Counts = std::array<uint64_t, 3>;

Counts counts_in(const World& world) {
  const muslin_world_info info = world.info();
  return {info.structural_spring_count, info.shear_spring_count, info.bending_spring_count};
}

Counts counts_of(const Mesh& mesh, const muslin_world_def& def) {
  World world(def);
  world.add_cloth(mesh);
  world.step(1e-4);
  return counts_in(world);
}

TEST(Springs, AreTheClassicSetsOnAGrid) {
  const Counts classic = {6 * 5 + 7 * 4, 2 * 6 * 4, 5 * 5 + 7 * 3};
  Mesh mesh = grid(7, 5, 0.02);
  EXPECT_EQ(counts_of(mesh, kSpringsFull.def()), classic);
  EXPECT_EQ(counts_of(mesh.with_grain(0.3), kSpringsFull.def()), classic);
  mesh.pattern.clear();
  EXPECT_EQ(counts_of(mesh, kSpringsFull.def()), classic);
  EXPECT_EQ(counts_of(mesh, kVbdModel.def()), Counts{});
}

TEST(Springs, SwitchOffKindByKind) {
  const std::array switches = {&muslin_world_def::structural_springs, &muslin_world_def::shear_springs,
                               &muslin_world_def::bending_springs};
  for (size_t kind = 0; kind < switches.size(); ++kind) {
    muslin_world_def def = kSpringsFull.def();
    def.*switches[kind] = MUSLIN_SWITCH_OFF;
    Counts expected = {24, 18, 16};
    expected[kind] = 0;
    EXPECT_EQ(counts_of(grid(4, 4, 0.02), def), expected);
  }
}

TEST(Springs, FollowEveryEdgeOfOtherMeshes) {
  Mesh hexagon{{{}}, {}, {}};
  for (uint32_t k = 0; k < 6; ++k) {
    hexagon.points.push_back(turn(kX * 0.02, kZ, k * kPi / 3));
    hexagon.triangles.insert(hexagon.triangles.end(), {0, k + 1, (k + 1) % 6 + 1});
  }
  EXPECT_EQ(counts_of(hexagon, kSpringsFull.def()), (Counts{12, 0, 6}));
}

TEST(Springs, RestInTheShapeOfTheMesh) {
  const auto roll = [](Vector p) {
    return Vector{0.05 * std::sin(p.x / 0.05), p.y, 0.05 * std::cos(p.x / 0.05)};
  };
  for (Mesh mesh : {grid(6, 5, 0.02).mapped(roll), sheet(0.1, 0.08, 0.02).mapped(roll)}) {
    mesh.pattern.clear();
    for (const muslin_rest_angles angles : {MUSLIN_REST_AS_MESH, MUSLIN_REST_FLAT}) {
      World world(kSpringsCheap.def(), {.gravity = {}});
      const Cloth cloth = world.add_cloth(mesh, {.fabric = plain_fabric(20, 1e-4), .rest_angles = angles});
      world.step(0.1);
      const double moved = greatest_distance(cloth.positions(), mesh.points);
      EXPECT_EQ(moved < 1e-5, angles == MUSLIN_REST_AS_MESH) << moved;
    }
  }
}

/// A strip of density d and stiffness k that hangs from one end gets longer by d g L^2 / (2 k).
TEST(Springs, StretchAsTheFabricDoes) {
  constexpr double kLength = 0.3, kStiffness = 20;
  muslin_world_def def = kSpringsCheap.def();
  def.shear_springs = def.bending_springs = MUSLIN_SWITCH_OFF;
  World world(def, {.air_damping = 60});
  muslin_fabric fabric = calm_fabric(kStiffness);
  fabric.stretch_weft = 1;
  const Cloth cloth = world.add_cloth(grid(5, 11, kLength / 10).turned(kX, kPi / 2), {.fabric = fabric});
  cloth.pin(first_vertices(5));
  world.step(0.5);
  const double expected = fabric.density * kGravity * kLength * kLength / (2 * kStiffness);
  EXPECT_NEAR(-cloth.positions()[52].z - kLength / 2, expected, 0.01 * expected);
}

TEST(Springs, DoNotDampACommonMotion) {
  World world(kSpringsCheap.def(), {.gravity = {}});
  const Cloth cloth = world.add_cloth(grid(4, 4, 0.03), {.fabric = calm_fabric(), .velocity = {1, 2, 3}});
  world.step(0.1);
  EXPECT_LT(distance(cloth.velocity(), {1, 2, 3}), 1e-3);
}

TEST(Springs, RefuseSettingsOutOfRange) {
  using Change = void (*)(muslin_world_def&);
  for (const auto& [name, change] : std::initializer_list<std::pair<const char*, Change>>{
           {"integrator", [](auto& def) { def.integrator = 3; }},
           {"shear_springs", [](auto& def) { def.shear_springs = -1; }},
           {"spring_stiffness", [](auto& def) { def.spring_stiffness[2] = NAN; }},
           {"energy_cap", [](auto& def) { def.energy_cap = -1; }},
           {"velocity_kept", [](auto& def) { def.velocity_kept = 1.1; }},
           {"marble_radius", [](auto& def) { def.marble_radius = -1; }},
           {"contact_model", [](auto& def) { def.contact_model = 2; }}}) {
    muslin_world_def def = kSpringsFull.def();
    const World world(def);
    change(def);
    EXPECT_EQ(muslin_world_set_solver(world.handle(), &def), MUSLIN_INVALID_ARGUMENT);
    EXPECT_TRUE(mentions(muslin_last_error(), name)) << muslin_last_error();
  }
  EXPECT_THROW(grid(1, 5, 0.1), std::runtime_error);
  EXPECT_THROW(grid(5, 1002, 0.1), std::runtime_error);
}

MUSLIN_ON_MODELS(TornSprings, Quick, kSpringsFull, kSpringsCheap, kLinksFull);

TEST_P(TornSprings, BreakAtTheLimitAndLeaveNoneAcrossTheCut) {
  constexpr double kLength = 0.14, kLimit = 0.1;
  World world(GetParam().def(), {.gravity = {}});
  muslin_fabric fabric = calm_fabric(100);
  fabric.tear_strain = kLimit;
  const Cloth cloth = world.add_cloth(grid(4, 8, 0.02), {.fabric = fabric});
  const Body clamp = world.add_body();
  cloth.pin(first_vertices(4), clamp);
  cloth.pin({28, 29, 30, 31});
  const auto pull_to = [&](double strain, double seconds) {
    clamp.move_to(pose(kY * (strain * kLength)));
    world.step(seconds);
    auto info = initialised(muslin_cloth_info_init);
    check(muslin_cloth_get_info(world.handle(), cloth.id, &info));
    return info.topology_version;
  };
  double strain = 0.5 * kLimit;
  ASSERT_EQ(pull_to(strain, 0.2), 0U);
  const double tension = norm(clamp.wrench().force);
  for (bool whole = true; whole && strain < 2 * kLimit;) whole = pull_to(strain += kLimit / 100, 0.005) == 0;
  EXPECT_NEAR(strain, kLimit, 0.1 * kLimit);
  RecordProperty("strain", std::to_string(strain));
  pull_to(1, 0.3);
  pull_to(1, 0.3);
  EXPECT_LT(norm(clamp.wrench().force), 0.01 * tension);
}

}  // namespace
}  // namespace muslin::test
