// What garments are made of: panels of different fabrics, cutting patterns, stitches and a strain limit.
#include <algorithm>

#include "tests/solver/support/suite.h"

namespace muslin::test {
namespace {

MUSLIN_SUITE(Panels, Quick, Full);
MUSLIN_SUITE(Stitches, Quick, Full);
MUSLIN_SUITE(Limit, Quick, Full);

Indices row_at(const Mesh& mesh, double z) {
  return mesh.where([&](Vector p) { return std::abs(p.z - z) < 1e-9; });
}

TEST_P(Panels, InSeriesEachStretchesByItsOwnStiffnessAndTheWeightBelow) {
  constexpr double kHalf = 0.2;
  const Mesh strip = hanging_sheet(0.05, 2 * kHalf, 0.025);
  ClothOptions options{.panel_fabrics = {plain_fabric(300), plain_fabric(80)}};
  options.panel_fabrics[1].density = 0.4;
  for (size_t first = 0; first < strip.triangles.size(); first += 3) {
    const Indices corners(&strip.triangles[first], &strip.triangles[first] + 3);
    options.triangle_panels.push_back(mean_over(corners, strip.points).z < -kHalf ? 1 : 0);
  }
  World world(def(), {.air_damping = 80});
  const Body rail = world.add_body();
  const Cloth cloth = world.add_cloth(strip, options);
  cloth.pin(top_edge(strip), rail);
  world.run(0.5);

  const auto sag = [&](double z) { return z - mean_over(row_at(strip, z), cloth.positions()).z; };
  const double upper = (0.4 + 0.2 / 2) * kGravity * kHalf * kHalf / 300;
  const double lower = 0.4 / 2 * kGravity * kHalf * kHalf / 80;
  EXPECT_NEAR(sag(-kHalf), upper, 0.02 * upper);
  EXPECT_NEAR(sag(-2 * kHalf) - sag(-kHalf), lower, 0.02 * lower);
  const double weight = (0.2 + 0.4) * kGravity * 0.05 * kHalf;
  EXPECT_NEAR(-rail.wrench().force.z, weight, 0.005 * weight);
}

TEST_P(Panels, MassAndRestSizeComeFromThePattern) {
  World world(def(), {.air_damping = 80});
  const Body rail = world.add_body();
  const Mesh cut = hanging_sheet(0.05, 0.2, 0.025);
  const Cloth cloth = world.add_cloth(cut.mapped([](Vector p) { return Vector{p.x, 0, 1.2 * p.z}; }));
  cloth.pin(top_edge(cut), rail);
  world.run(0.4);
  const double weight = 0.2 * kGravity * 0.05 * 0.2;
  EXPECT_NEAR(-rail.wrench().force.z, weight, 0.005 * weight);
  EXPECT_NEAR(mean_over(row_at(cut, -0.2), cloth.positions()).z, -0.2 - 0.2 * kGravity * 0.02 / 100, 2e-5);
}

/// Two upright squares, one `gap` below the other, with a stitch at each vertex of the facing edges.
struct Seam {
  Mesh mesh;
  Indices upper, lower;
  ClothOptions options;

  explicit Seam(double gap) {
    const Mesh panel = hanging_sheet(0.1, 0.1, 0.025);
    mesh = panel.joined(panel.moved(kZ * (-0.1 - gap)));
    upper = row_at(panel, -0.1);
    for (const uint32_t vertex : top_edge(panel)) lower.push_back(vertex + panel.points.size());
    for (size_t k = 0; k < upper.size(); ++k)
      options.stitches.insert(options.stitches.end(), {upper[k], lower[k]});
  }

  [[nodiscard]] double widest(const Cloth& cloth) const {
    const Points points = cloth.positions();
    double gap = 0;
    for (size_t k = 0; k < upper.size(); ++k)
      gap = std::max(gap, distance(points[upper[k]], points[lower[k]]));
    return gap;
  }
};

TEST_P(Stitches, DrawPanelsTogetherAtHalfAMetreASecond) {
  const Seam seam(0.05);
  World world(def(), {.gravity = {}, .air_damping = 40});
  const Cloth cloth = world.add_cloth(seam.mesh, seam.options);
  world.run(0.05);
  EXPECT_NEAR(seam.widest(cloth), 0.025, 0.002);  // the air's drag stretches them by a millimetre
  world.add_body();  // lays the scene out again, which must not start the stitches afresh
  world.run(0.03);
  EXPECT_NEAR(seam.widest(cloth), 0.01, 0.002);
  world.run(0.3);
  EXPECT_LT(seam.widest(cloth), 1e-4);
  EXPECT_LT(distance(cloth.centre(), seam.mesh.mean(seam.mesh.points)), 5e-4);
  EXPECT_TRUE(world.warnings().empty());
}

TEST_P(Stitches, CarryThePanelBelowAndOpenLessThanAnEdgeStretches) {
  const Seam seam(0);
  World world(def(), {.air_damping = 80});
  const Body rail = world.add_body();
  const Cloth cloth = world.add_cloth(seam.mesh, seam.options);
  cloth.pin(top_edge(seam.mesh), rail);
  world.run(0.4);
  EXPECT_NEAR(-rail.wrench().force.z, cloth.weight(), 0.005 * cloth.weight());
  EXPECT_LT(seam.widest(cloth), 0.025 * 0.2 * kGravity * 0.1 / 100);
  EXPECT_TRUE(world.contacts().empty());
  EXPECT_TRUE(world.warnings().empty());
}

TEST_P(Stitches, DoNotStopThePanelsFromMeetingFaceToFace) {
  const Seam seam(0);
  // The lower panel is turned up about the seam, to lie just above the upper one.
  const Mesh folded = seam.mesh.mapped([](Vector p) {
    const double along = p.z + 0.1;
    return along > 0 ? Vector{p.x, along, 0.001} : Vector{p.x, 0, 0.001} + turn(kY * -along, kX, 0.3);
  });
  World world(def(), {.air_damping = 10});
  world.add_body({plane()});
  const Cloth cloth = world.add_cloth(folded, seam.options);
  world.run(0.4);
  EXPECT_LT(seam.widest(cloth), 1e-4);
  EXPECT_NEAR(mean_over(row_at(seam.mesh, -0.2), cloth.positions()).z, 0.003, 2e-4);
}

/// The greatest strain that the top of a soft strip ever has, after it is let go at its rest length.
double peak_strain(const muslin_world_def& def, double limit, double air_damping) {
  const Mesh strip = hanging_sheet(0.05, 0.3, 0.025);
  muslin_fabric fabric = plain_fabric(3);
  fabric.strain_limit = limit;
  World world(def, {.air_damping = air_damping});
  const Cloth cloth = world.add_cloth(strip, {.fabric = fabric});
  cloth.pin(top_edge(strip));
  double peak = 0;
  for (int i = 0; i < 200; ++i) {
    world.step(1.0 / 300);
    peak = std::max(peak, -mean_over(row_at(strip, -0.05), cloth.positions()).z / 0.05 - 1);
  }
  return peak;
}

constexpr double kUnlimitedStrain = 0.2 * kGravity * 0.275 / 3;  // 18%

TEST_P(Limit, StopsAStripThatWouldStretchFurtherEvenAsItDrops) {
  const double peak = peak_strain(def(), 0.05, 0);
  EXPECT_LE(peak, 0.05);
  EXPECT_GT(peak, 0.75 * 0.05);
}

TEST_P(Limit, HoldsEvenWhereAVertexCrossesItsWholeBandInASubstep) {
  for (const double limit : {0.005, 0.01, 0.02}) {
    const double peak = peak_strain(def(), limit, 0);
    EXPECT_LE(peak, limit);
    EXPECT_GT(peak, 0.75 * limit);
  }
}

TEST_P(Limit, GivesNoEnergyToASheetThatSwingsFromACorner) {
  const Mesh flat = sheet(0.3, 0.3, 0.0375);
  muslin_fabric fabric = plain_fabric(10);
  fabric.strain_limit = 0.005;
  World world(def());
  const Cloth cloth = world.add_cloth(flat, {.fabric = fabric});
  cloth.pin({0});
  for (int i = 0; i < 24; ++i) {
    world.step(1.0 / 30);
    Points squares = cloth.velocities();
    for (Vector& v : squares) v = kX * dot(v, v);
    ASSERT_LT(flat.mean(squares).x / 2 + kGravity * cloth.centre().z, 0.01) << "J/kg, in step " << i;
  }
}

TEST_P(Limit, ChangesNothingWellBelowIt) {
  for (const double limit : {0.0, 0.5}) {  // the air damps the first mode about critically
    EXPECT_NEAR(peak_strain(def(), limit, 42), kUnlimitedStrain, 0.02 * kUnlimitedStrain)
        << "limit " << limit;
  }
}

}  // namespace
}  // namespace muslin::test
