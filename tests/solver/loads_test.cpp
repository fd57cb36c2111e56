// Cloth under the loads of bodies with mass, at default settings.
#include "tests/solver/support/clearance.h"
#include "tests/solver/support/suite.h"

namespace muslin::test {
namespace {

muslin_world_def defaults() { return world_def(MUSLIN_BACKEND_CPU); }

std::vector<const char*> preset_names() {
  std::vector<const char*> names(muslin_fabric_preset_count());
  const char* source = nullptr;
  for (uint32_t index = 0; index < names.size(); ++index)
    check(muslin_fabric_get_preset(index, &names[index], &source));
  return names;
}

muslin_fabric preset_named(const char* name) {
  auto fabric = initialised(muslin_fabric_init);
  check(muslin_fabric_set_preset(&fabric, name));
  return fabric;
}

/// A strip lies on a fixed pad at z = 0, and a jaw of 50 g is driven onto it with a limited force.
struct DrivenJaw {
  DrivenJaw(const muslin_world_def& def, const muslin_fabric& fabric, double cell, double force)
      : world(def, {.gravity = {}}),
        strip(
            world.add_cloth(sheet(0.02, 0.1, cell).moved(kZ * (fabric.thickness / 2)), {.fabric = fabric})) {
    const Vector size{0.03, 0.019, 0.008};
    world.add_body({box(kZ * (-size.z / 2), size)});
    muslin_body_def moving = massive(0.05);
    moving.pose = pose(kZ * (fabric.thickness + 0.0002));
    jaw = world.add_body(moving, {box(kZ * (size.z / 2), size)});
    muslin_drive drive = linear_drive(1e6, 300);
    drive.stiffness[2] = 1e4;
    drive.max_force[2] = force;
    jaw.drive(drive);
    jaw.move_to(pose(kZ * -0.04));
  }

  World world;
  Cloth strip;
  Body jaw{};
};

class HeavyLoads : public ::testing::TestWithParam<const char*> {
 protected:
  const muslin_fabric fabric = preset_named(GetParam());
};
INSTANTIATE_TEST_SUITE_P(Quick, HeavyLoads, ::testing::ValuesIn(preset_names()),
                         [](const auto& preset) { return std::string(preset.param); });

TEST_P(HeavyLoads, PadsStopOnTheClothAndFeelTheirForce) {
  for (const double cell : {0.005, 0.02}) {
    for (const double force : {0.1, 5.0, 235.0}) {
      SCOPED_TRACE(::testing::Message() << cell << " m, " << force << " N");
      const DrivenJaw pinch(defaults(), fabric, cell, force);
      pinch.world.run(0.8);  // a light push leaves the jaw bouncing on a soft pile for half of that
      EXPECT_GT(pinch.jaw.position().z, 0);
      EXPECT_LT(pinch.jaw.position().z, fabric.thickness);
      EXPECT_NEAR(pinch.jaw.wrench().force.z, force, 0.03 * force);
      EXPECT_EQ(pinch.world.warnings(), std::vector<std::string>{});
    }
  }
}

TEST_P(HeavyLoads, DrawingAStripOutTakesTwiceTheFrictionOfOnePad) {
  for (const double cell : {0.005, 0.02}) {
    const double force = 0.02 * 0.03 * fabric.stretch_warp;  // with mu = 0.5, this stretches the strip by 3%
    DrivenJaw pinch(defaults(), fabric, cell, force);
    pinch.world.run(0.3);
    const Body hand = pinch.world.add_body();
    pinch.strip.pin(pinch.strip.mesh.where([](Vector p) { return p.y > 0.049; }), hand);
    const auto pull = [&](double t) { hand.move_to(pose(kY * (0.03 * (t - 0.3)))); };
    pinch.world.run(0.2, pull);
    double mean = 0;
    pinch.world.run(0.2, [&](double t) {
      pull(t);
      mean -= hand.wrench().force.y * kFrame / 0.2;
    });
    EXPECT_NEAR(mean, force, 0.1 * force) << cell << " m";
  }
}

TEST_P(HeavyLoads, AWeightThatIsDroppedOnClothOnATableComesToRestOnIt) {
  for (const double mass : {0.002, 1.0, 20.0}) {
    for (const muslin_shape_def& shape : {sphere({}, 0.02), box({}, {0.04, 0.04, 0.04})}) {
      SCOPED_TRACE(::testing::Message() << mass << " kg, shape " << shape.type);
      World world(defaults());
      world.add_body({plane()});
      world.add_cloth(sheet(0.1, 0.1, 0.0125).moved(kZ * (fabric.thickness / 2)), {.fabric = fabric});
      muslin_body_def free = massive(mass);
      free.pose = pose({0.003, 0.002, 0.04});
      const Body weight = world.add_body(free, {shape});
      world.run(0.4, [&](double) { ASSERT_GT(weight.position().z, 0.02); });
      EXPECT_LT(weight.position().z, 0.02 + fabric.thickness);
      EXPECT_NEAR(weight.wrench().force.z, mass * kGravity, 0.02 * mass * kGravity);
    }
  }
}

/// The ball starts at rest, so it could rise above its start only with energy from nowhere.
TEST_P(HeavyLoads, AHammockNeverThrowsItsLoadAboveWhereItStarted) {
  for (const double mass : {0.3, 3.0}) {
    World world(defaults());
    const Cloth cloth = world.add_cloth(sheet(0.3, 0.3, 0.03), {.fabric = fabric});
    cloth.pin(cloth.mesh.where([](Vector p) { return std::max(std::abs(p.x), std::abs(p.y)) > 0.149; }));
    muslin_body_def free = massive(mass);
    free.pose = pose({0.02, 0.01, 0.08});
    const Body ball = world.add_body(free, {sphere({}, 0.05)});
    world.run(0.5, [&](double t) {
      const double height = ball.position().z + dot(ball.velocity(), ball.velocity()) / (2 * kGravity);
      ASSERT_LT(height, 0.08 + 1e-4) << mass << " kg at " << t;
      ASSERT_GT(clearance(cloth, sphere(ball.position(), 0.05)), 0) << mass << " kg at " << t;
    });
  }
}

TEST_P(HeavyLoads, AClipOfAGramFallsWithTheClothThatItIsPinnedTo) {
  World world(defaults());
  const Cloth cloth = world.add_cloth(hanging_sheet(0.2, 0.2, 0.025), {.fabric = fabric});
  const Body clip = world.add_body(massive(0.001), {});
  cloth.pin(top_edge(cloth.mesh), clip);
  world.run(0.5);
  EXPECT_NEAR(clip.velocity().z, -0.5 * kGravity, 1e-3 * kGravity);
  EXPECT_EQ(world.warnings(), std::vector<std::string>{});
}

TEST(HeavyLoad, GivesTheSameBitsWithAnyLanesAndThreads) {
  std::vector<std::vector<uint64_t>> bits;
  for (const muslin_simd simd : {MUSLIN_SIMD_BASELINE, MUSLIN_SIMD_AUTO}) {
    muslin_world_def def = defaults();
    def.simd = simd;
    def.thread_count = simd == MUSLIN_SIMD_AUTO ? 2 : 1;
    if (is_unavailable(def)) continue;
    World world(def);
    world.add_body({plane()});
    const muslin_fabric poplin = preset_named("poplin");
    for (const int k : {0, 1}) {
      world.add_cloth(sheet(0.1, 0.1, 0.01).turned(kZ, 0.4 * k).moved(kZ * ((k + 0.5) * poplin.thickness)),
                      {.fabric = poplin});
    }
    muslin_body_def free = massive(2);
    free.pose = pose(kZ * 0.04, kX, 0.2);
    world.add_body(free, {box({}, {0.04, 0.04, 0.04})});
    world.run(0.15);
    bits.push_back(world.state_bits());
  }
  EXPECT_EQ(bits.front(), bits.back());
}

/// The jaw hits hard enough for substeps to be halved.
class HardPinch : public SolverTest {};
INSTANTIATE_TEST_SUITE_P(QuickCuda, HardPinch, ::testing::Values(Setting{MUSLIN_BACKEND_CUDA, kSolvers[1]}),
                         setting_name);

TEST_P(HardPinch, GivesTheCpusBits) {
  std::vector<std::vector<uint64_t>> bits;
  for (const muslin_backend backend : {MUSLIN_BACKEND_CPU, MUSLIN_BACKEND_CUDA}) {
    const DrivenJaw pinch(world_def(backend), preset_named("silk"), 0.01, 235);
    pinch.world.step(1.0 / 200);
    EXPECT_GT(pinch.world.info().substep_count, 3U);
    bits.push_back(pinch.world.state_bits());
  }
  EXPECT_EQ(bits[0], bits[1]);
}

}  // namespace
}  // namespace muslin::test
