// Cloth on cloth: one layer carries another by friction, and folds stack up.
#include <array>

#include "tests/solver/support/clearance.h"
#include "tests/solver/support/suite.h"

namespace muslin::test {
namespace {

MUSLIN_SUITE(Tablecloth, Quick, Full);
MUSLIN_SUITE(Folding, Quick, Full);
MUSLIN_SUITE(TightTolerance, Full, Full);

/// A square lies on a sheet, which a hand pulls by one edge over a slippery floor.
struct Pull {
  World world;
  Body hand = world.add_body();
  Cloth under = world.add_cloth(sheet(0.1, 0.2, 0.025).moved({0, -0.04, kThickness / 2}),
                                {.fabric = plain_fabric(500)});
  Cloth square = world.add_cloth(sheet(0.05, 0.05, 0.0125).turned(kZ, 0.2).moved(kZ * (1.5 * kThickness)));
  double time = 0;

  explicit Pull(const muslin_world_def& def) : world(def) {
    world.add_body({plane()}, 0);
    world.run(0.1);
    under.pin(under.mesh.where([](Vector p) { return p.y > 0.059; }), hand);
  }

  void accelerate(double acceleration, double seconds) {
    constexpr double kStep = 1.0 / 600;
    for (long steps = std::lround(seconds / kStep); steps > 0; --steps) {
      time += kStep;
      hand.move_to(pose(kY * (acceleration * time * time / 2)));
      world.step(kStep);
    }
  }
};

TEST_P(Tablecloth, ASquareRidesAlongOnASheetThatIsPulledGently) {
  Pull pull(def());
  pull.accelerate(1, 0.4);
  EXPECT_LT(distance(pull.square.centre(), {0, 0.08, 1.5 * kThickness}),
            3e-4);  // the sheet stretches 0.01 mm
  EXPECT_NEAR(pull.square.velocity().y, 0.4, 0.004);
}

TEST_P(Tablecloth, ASquareSlipsAtMuGOnASheetThatIsPulledHard) {
  Pull pull(def());
  pull.accelerate(8, 0.05);
  const double speed = pull.square.velocity().y;
  pull.accelerate(8, 0.15);
  EXPECT_NEAR((pull.square.velocity().y - speed) / 0.15, 0.5 * kGravity, 0.03 * 0.5 * kGravity);
}

/// The levels that a strip passes through from end to end, once it is folded in half three times.
constexpr std::array kLevels = {0, 7, 4, 3, 2, 5, 6, 1};
constexpr double kSpacing = 1.5 * kThickness;

/// Each layer is level and centred on the origin. They are joined by nested V-shaped turns.
Mesh folded_strip() {
  constexpr double kCell = 0.0125;
  constexpr int kHalfRows = 6;
  Points rows;
  for (size_t k = 0; k < kLevels.size(); ++k) {
    const double heading = k % 2 == 0 ? 1 : -1;
    for (int i = -kHalfRows; i <= kHalfRows; ++i)
      rows.push_back({0, heading * i * kCell, (kLevels[k] + 0.5) * kSpacing});
    if (k + 1 == kLevels.size()) break;
    const double reach = 0.008 + 0.002 * std::abs(kLevels[k + 1] - kLevels[k]);
    rows.push_back({0, rows.back().y + heading * reach, (kLevels[k] + kLevels[k + 1] + 1) * kSpacing / 2});
  }
  const double length = kCell * static_cast<double>(rows.size() - 1);
  Mesh strip = sheet(0.06, length, kCell).mapped([&](Vector p) {
    return kX * p.x + rows.at(std::lround((p.y + length / 2) / kCell));
  });
  strip.pattern.clear();
  return strip;
}

void expect_eight_layers_at_rest(const muslin_world_def& def, double seconds) {
  World world(def, {.air_density = 1.2});
  world.add_body({plane()});
  muslin_fabric fabric = plain_fabric(100, 3e-7);
  fabric.damping = 1e-3;  // the default. In the shelter of the others, a layer has little drag.
  const Cloth cloth = world.add_cloth(folded_strip(), {.fabric = fabric});
  // The free end swings on for a while, so its speed is watched over whole swings.
  double fastest = 0;
  world.run(seconds);
  world.run(0.2, [&](double) { fastest = std::max(fastest, greatest_norm(cloth.velocities())); });
  for (const int level : kLevels) {
    const Indices middle = cloth.mesh.where(
        [&](Vector p) { return std::abs(p.y) < 0.02 && std::abs(p.z - (level + 0.5) * kSpacing) < 1e-6; });
    const double expected = (level + 0.5) * kThickness;
    EXPECT_NEAR(mean_over(middle, cloth.positions()).z, expected, 0.1 * expected) << "layer " << level;
  }
  EXPECT_LT(fastest, 1e-3);
  EXPECT_GT(least_gap({cloth}), 0);
  EXPECT_TRUE(world.warnings().empty());
}

TEST_P(Folding, ASheetFoldedThreeTimesIsEightLayersThickAndComesToRest) {
  expect_eight_layers_at_rest(def(), 5);
}

TEST_P(TightTolerance, AFoldedSheetStillComesToRest) {
  muslin_world_def tight = def();
  tight.tolerance = 0.03;
  expect_eight_layers_at_rest(tight, 6);
}

/// Two sheets drift along their normal without drag, and one shoots off sideways. The other then carries all
/// of the air, with which it has to share its momentum. VBD's few sweeps would leave a part of so sudden a
/// change out.
TEST(Shelter, ASheetThatComesOutOfItIsSlowedByTheAirThatItTakesOn) {
  constexpr double kSide = 0.1, kApart = 0.005, kSpeed = 0.1, kAir = 1.2;
  World world(world_def(MUSLIN_BACKEND_CPU, MUSLIN_SOLVER_PD),
              {.gravity = {}, .air_density = kAir, .drag_coefficient = 0});
  const Mesh mesh = sheet(kSide, kSide, 0.01);
  const Cloth staying = world.add_cloth(mesh, {.velocity = kZ * kSpeed});
  world.add_cloth(mesh.moved(kZ * kApart), {.velocity = {5, 0, kSpeed}});
  world.run(0.25);
  const double own = plain_fabric().density;
  const double alone = 0.455 * kAir * kSide;
  const double shared = alone / (2 - kApart / (kSide / 2));
  EXPECT_NEAR(staying.velocity().z, kSpeed * (own + shared) / (own + alone), 0.01 * kSpeed);
}

}  // namespace
}  // namespace muslin::test
