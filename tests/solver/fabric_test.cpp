// A fabric in physical units does what mechanics says, with the substeps and sweeps that the library picks.
#include <algorithm>

#include "tests/solver/support/suite.h"

namespace muslin::test {
namespace {

MUSLIN_SUITE(Stretch, Quick, Full);
MUSLIN_SUITE(StiffWeave, Full, Full);
MUSLIN_SUITE(Bending, Quick, Full);
MUSLIN_SUITE(Vibration, Quick, Full);

constexpr double kStripLength = 0.5;

/// A strip at rest under its own weight. The air damps its first mode about critically.
Points hang(const muslin_world_def& def, const Mesh& strip, const muslin_fabric& fabric) {
  World world(def, {.air_damping = 80});
  const Cloth cloth = world.add_cloth(strip, {.fabric = fabric});
  cloth.pin(top_edge(strip));
  world.run(0.6);
  return cloth.positions();
}

/// The k for which the strip's elongation is density g L^2 / 2k.
double measured_stiffness(const muslin_world_def& def, const Mesh& strip, const muslin_fabric& fabric) {
  const Indices bottom = strip.where([](Vector p) { return p.z < 1e-9 - kStripLength; });
  const double elongation = -kStripLength - mean_over(bottom, hang(def, strip, fabric)).z;
  return fabric.density * kGravity * kStripLength * kStripLength / (2 * elongation);
}

// Linear elements are exact at the nodes of a bar; what is left is of the order of the strain, under 1%.
TEST_P(Stretch, WarpAndWeftFollowThePattern) {
  muslin_fabric fabric = plain_fabric(300);
  fabric.stretch_weft = 100;
  const Mesh strip = hanging_sheet(0.06, kStripLength, 0.025);
  EXPECT_NEAR(measured_stiffness(def(), strip, fabric), 300, 0.02 * 300);
  EXPECT_NEAR(measured_stiffness(def(), strip.with_grain(kPi / 2), fabric), 100, 0.02 * 100);
}

TEST_P(Stretch, WithoutAPatternTheWarpIsVertical) {
  muslin_fabric fabric = plain_fabric(300);
  fabric.stretch_weft = 100;
  Mesh strip = hanging_sheet(0.06, kStripLength, 0.025);
  strip.pattern.clear();
  EXPECT_NEAR(measured_stiffness(def(), strip, fabric), 300, 0.02 * 300);
}

TEST_P(Stretch, OnTheBiasShearGivesWay) {
  muslin_fabric fabric = plain_fabric(300);
  fabric.shear = 30;
  const double expected = 1 / (0.5 / 300 + 0.25 / 30);
  // The pinned edge cannot narrow, which stiffens a stretch about half as long as the strip is wide.
  const Mesh strip = hanging_sheet(0.04, kStripLength, 0.0125).with_grain(kPi / 4);
  EXPECT_NEAR(measured_stiffness(def(), strip, fabric), expected, 0.05 * expected);
}

TEST_P(Stretch, AStripNarrowsByPoissonsRatio) {
  muslin_fabric fabric = plain_fabric(100);
  fabric.poisson = 0.4;
  const Mesh strip = hanging_sheet(0.06, kStripLength, 0.025);
  EXPECT_NEAR(measured_stiffness(def(), strip, fabric), 100, 0.03 * 100);

  const Points hung = hang(def(), strip, fabric);
  const auto side = [&](double x) {
    return mean_over(strip.where([&](Vector p) { return p.x == x && std::abs(p.z + 0.25) < 0.06; }), hung).x;
  };
  const double narrowing = 1 - (side(0.03) - side(-0.03)) / 0.06;
  const double strain = fabric.density * kGravity * (kStripLength / 2) / 100;
  EXPECT_NEAR(narrowing / strain, 0.4, 0.02);
}

TEST_P(StiffWeave, StretchesAsLittleAsItShouldOnAFineMesh) {
  const Mesh strip = hanging_sheet(0.06, kStripLength, 0.01);
  EXPECT_NEAR(measured_stiffness(def(), strip, plain_fabric(5000)), 5000, 0.02 * 5000);
}

/// The tip (reach, 0, -droop) of a level cantilever of unit length, where load = density g L^3 / B. Shoots
/// angle'' = -load (1 - s) cos(angle) from the free end, and bisects for a level root.
Vector elastica_tip(double load) {
  constexpr int kSteps = 2000;
  constexpr double kStep = 1.0 / kSteps;
  double low = 0;
  double high = kPi / 2;
  Vector tip;
  while (high - low > 1e-9) {
    const double at_tip = (low + high) / 2;
    double angle = at_tip;
    double curvature = 0;
    tip = {};
    for (int i = 0; i < kSteps; ++i) {
      curvature += load * i * kStep * std::cos(angle) * kStep;
      angle -= curvature * kStep;
      tip = tip + Vector{std::cos(angle), 0, -std::sin(angle)} * kStep;
    }
    (angle > 0 ? high : low) = at_tip;
  }
  return tip;
}

TEST(Elastica, AgreesWithBeamTheoryUnderASmallLoad) { EXPECT_NEAR(-elastica_tip(0.1).z, 0.1 / 8, 1e-4); }

/// How far a strip's tip lands from the elastica's, over its length. The strip runs along Y, and is `across`
/// times as stiff the other way. Its clamp lies midway between two pinned rows.
double cantilever_error(const muslin_world_def& def, double load, double grain = 0, double across = 1) {
  constexpr double kCell = 0.0125;
  constexpr double kFree = 0.2 + kCell / 2;
  muslin_fabric fabric = plain_fabric(100, plain_fabric().density * kGravity * std::pow(kFree, 3) / load);
  (grain == 0 ? fabric.bend_weft : fabric.bend_warp) *= across;
  const Mesh strip = sheet(0.08, 0.2 + kCell, kCell).moved(kY * 0.1).with_grain(grain);
  World world(def, {.air_damping = 16});
  const Cloth cloth = world.add_cloth(strip, {.fabric = fabric});
  cloth.pin(strip.where([](Vector p) { return p.y < kCell; }));
  world.run(1.5);
  const Vector tip = mean_over(strip.where([](Vector p) { return p.y > kFree - 1e-6; }), cloth.positions());
  return distance(turn(tip, kZ, -kPi / 2) * (1 / kFree), elastica_tip(load));
}

// Hinges on equilateral triangles make a plate with a Poisson's ratio of its own, and the strip's rim has
// half triangles. Together they are worth a few percent of the length; twice the stiffness would be 20%.
TEST_P(Bending, ACantileverDroopsAlongTheElastica) {
  for (const double load : {4.0, 30.0}) EXPECT_LT(cantilever_error(def(), load), 0.04) << "load " << load;
}

TEST_P(Bending, EachThreadHasItsOwnStiffness) {
  EXPECT_LT(cantilever_error(def(), 8, 0, 0.5), 0.06);
  EXPECT_LT(cantilever_error(def(), 8, kPi / 2, 2), 0.06);
}

TEST_P(Bending, AFoldStaysOrOpensAsItsRestAnglesSay) {
  const Mesh flat = sheet(0.06, 0.08, 0.02);
  const Mesh folded = flat.mapped([](Vector p) { return p.y > 0 ? turn(p, kX, kPi / 2) : p; });
  const Indices first = flat.where([](Vector p) { return p.y < -0.039; });
  const Indices last = flat.where([](Vector p) { return p.y > 0.039; });
  const auto span = [&](muslin_rest_angles rest_angles) {
    World world(def(), {.gravity = {}, .air_damping = 40});
    const Cloth cloth =
        world.add_cloth(folded, {.fabric = plain_fabric(100, 1e-4), .rest_angles = rest_angles});
    world.run(0.6);
    return distance(mean_over(first, cloth.positions()), mean_over(last, cloth.positions()));
  };
  EXPECT_NEAR(span(MUSLIN_REST_AS_MESH), 0.04 * std::numbers::sqrt2, 1e-5);
  EXPECT_NEAR(span(MUSLIN_REST_FLAT), 0.08, 1e-4);
}

/// Bessel's J0, for arguments up to its first zero.
double bessel_j0(double x) {
  double sum = 0;
  double term = 1;
  for (int k = 1; k < 12; ++k) {
    sum += term;
    term *= -x * x / (4 * k * k);
  }
  return sum;
}

/// The displacement's part along one mode, whose shape is a function of the depth below the pins over length.
Vector modal_amplitude(const Mesh& rest, const Points& now, double length, double (*shape)(double)) {
  Points parts;
  for (size_t i = 0; i < now.size(); ++i) {
    parts.push_back((now[i] - rest.points[i]) * shape(std::min(-rest.points[i].z / length, 1.0)));
  }
  return rest.mean(parts);
}

TEST_P(Vibration, AStripSwingsLikeAChainAndKeepsSwinging) {
  constexpr double kFirstZero = 2.404826;
  const double period = 4 * kPi / kFirstZero * std::sqrt(kStripLength / kGravity);
  const Mesh strip = hanging_sheet(0.06, kStripLength, 0.025);
  World world(def());
  const Cloth cloth = world.add_cloth(strip.turned(kX, 5 * kDegree), {.fabric = plain_fabric(500, 1e-7)});
  cloth.pin(top_edge(strip));
  std::vector<double> sway;
  world.run(2.1 * period, [&](double) {
    const auto mode = [](double depth) { return bessel_j0(kFirstZero * std::sqrt(1 - depth)); };
    sway.push_back(modal_amplitude(strip, cloth.positions(), kStripLength, mode).y);
  });
  std::vector<double> zeros;
  for (size_t i = 0; i + 1 < sway.size(); ++i) {
    if (sway[i] * sway[i + 1] < 0) {
      zeros.push_back(kFrame * (static_cast<double>(i) + sway[i] / (sway[i] - sway[i + 1])));
    }
  }
  ASSERT_EQ(zeros.size(), 4U);
  EXPECT_NEAR(zeros[3] - zeros[1], period, 0.01 * period);  // stretch and amplitude add 0.1% each
  // Implicit Euler alone takes omega^2 h t / 2, which is 3% at h = 1 ms. The solver may add 1%.
  const double kept = *std::max_element(sway.end() - 30, sway.end()) / sway[0];
  EXPECT_GT(kept, std::exp(-std::pow(2 * kPi / period, 2) * world.info().substep * period) - 0.01);
  EXPECT_LT(kept, 1.01);
}

TEST_P(Vibration, AStripBouncesWithTheDampingRatioOfItsFabric) {
  muslin_fabric fabric = plain_fabric(100);
  fabric.damping = 0.004;
  const double frequency = kPi / (2 * kStripLength) * std::sqrt(100 / fabric.density);
  muslin_world_def settings = def();
  settings.max_substep = 1e-4;  // acts as more damping time, 2.5% of the fabric's
  World world(settings);
  const Cloth cloth = world.add_cloth(hanging_sheet(0.06, kStripLength, 0.025), {.fabric = fabric});
  cloth.pin(top_edge(cloth.mesh));
  double sag = 0;
  double greatest = 0;
  for (int i = 0; i < 700; ++i) {
    world.step(1e-3);
    const auto mode = [](double depth) { return std::sin(kPi / 2 * depth); };
    sag = -modal_amplitude(cloth.mesh, cloth.positions(), kStripLength, mode).z;
    greatest = std::max(greatest, sag);
  }
  const double decay = -std::log(greatest / sag - 1);
  const double expected = fabric.damping * frequency / 2;
  EXPECT_NEAR(decay / std::hypot(kPi, decay), expected, 0.05 * expected);
}

}  // namespace
}  // namespace muslin::test
