// The measurements that any cloth has: extent, stretch, clearance, crossings and folds.
#include <cmath>
#include <numbers>

#include "tests/measure/specimen.h"

namespace muslin::test {
namespace {

using std::numbers::pi;

Formula parallelogram(Point corner, Point u, Point v) {
  return [=](double s, double t) {
    Point p = corner;
    for (size_t k = 0; k < 3; ++k) p[k] += s * u[k] + t * v[k];
    return p;
  };
}

/// From -0.5 to 0.5 in X and Y, in cells of a quarter.
Specimen level_square() { return Specimen().add(4, 4, parallelogram({-0.5, -0.5, 0}, {1, 0, 0}, {0, 1, 0})); }

muslin_extent extent_of(const Specimen& specimen) {
  muslin_extent extent = initialised(muslin_extent_init);
  check(muslin_gauge_get_extent(gauge_of(specimen).get(), &extent));
  return extent;
}

TEST(Footprint, CountsOverlapsOnceAndGapsNever) {
  Specimen pile;
  pile.add(3, 2, parallelogram({0, 0, 0}, {1, 0, 0.7}, {0, 1, 0}));
  EXPECT_NEAR(extent_of(pile).footprint, 1, kRounding);
  pile.add(1, 1, parallelogram({0.5, 0.5, 2}, {0, 1, 0}, {1, 0, 0}));  // wound the other way
  EXPECT_NEAR(extent_of(pile).footprint, 1.75, kRounding);
  pile.add(1, 1, parallelogram({3, 0, 0}, {0.6, 0.8, 0}, {-0.8, 0.6, 0}));
  EXPECT_NEAR(extent_of(pile).footprint, 2.75, 4 * kRounding);
  pile.add(2, 2, parallelogram({5, 0, 0}, {1, 1, 0}, {0, 0, 1}));  // upright
  EXPECT_NEAR(extent_of(pile).footprint, 2.75, 4 * kRounding);
}

TEST(Footprint, OfTwoSquaresAnEighthOfATurnApartIsTheirStar) {
  const double half = std::sqrt(0.5);
  const Specimen star =
      level_square().add(1, 1, parallelogram({0, -half, 1}, {half, half, 0}, {-half, half, 0}));
  // They share a regular octagon. Each of the 8 crossings costs under an eighth of a strip's height squared.
  EXPECT_NEAR(extent_of(star).footprint, 2 - 2 * (std::sqrt(2) - 1), 3e-6);
}

TEST(Extent, OfARolledSheetIsItsDiameterAndIgnoresLooseVertices) {
  Specimen roll = Specimen().add(24, 3, [](double s, double t) {
    return Point{0.1 * std::cos(2 * pi * s), t, 0.3 + 0.1 * std::sin(2 * pi * s)};
  });
  roll.positions.insert(roll.positions.end(), {9, 9, 9});
  const muslin_extent extent = extent_of(roll);
  EXPECT_NEAR(extent.footprint, 0.2, kRounding);
  EXPECT_NEAR(extent.low[2], 0.2, kRounding);
  EXPECT_NEAR(extent.high[2], 0.4, kRounding);
}

TEST(Stretch, FollowsEachEdgesDirection) {
  const GaugeHandle gauge = gauge_of(level_square());
  move_to(gauge, Specimen().add(4, 4, parallelogram({0, 0, 0}, {0, 0, 1.2}, {0.9, 0, 0})));
  muslin_stretch stretch = initialised(muslin_stretch_init);
  check(muslin_gauge_get_stretch(gauge.get(), &stretch));
  EXPECT_NEAR(stretch.least, -0.1, 1e-6);
  EXPECT_NEAR(stretch.greatest, 0.2, 1e-6);
  EXPECT_NEAR(stretch.percentile_99, 0.2, 1e-6);
  EXPECT_NEAR(stretch.mean, (20 * 0.2 - 20 * 0.1 + 16 * (1.5 / std::sqrt(2) - 1)) / 56, 1e-6);
}

TEST(Stretch, IsMeasuredFromThePattern) {
  const Specimen triangle{{0, 0, 0, 4, 0, 0, 0, 3, 0}, {0, 1, 2}, {}};
  const std::array<float, 6> pattern{0, 0, 3, 0, 0, 4};
  muslin_cloth_def def = triangle.def();
  def.pattern = pattern.data();
  muslin_stretch stretch = initialised(muslin_stretch_init);
  check(muslin_gauge_get_stretch(gauge_of(def).get(), &stretch));
  EXPECT_DOUBLE_EQ(stretch.least, -0.25);
  EXPECT_NEAR(stretch.percentile_99, 0.98 / 3, 1e-12);  // 98% of the way from 0 to 1/3
}

muslin_clearance clearance_to(const muslin_shape_def& shape, const muslin_pose* pose = nullptr) {
  muslin_clearance clearance = initialised(muslin_clearance_init);
  check(muslin_gauge_get_clearance(gauge_of(level_square()).get(), &shape, pose, &clearance));
  return clearance;
}

TEST(Clearance, ReachesTheInsideOfTrianglesAndEdges) {
  const muslin_clearance sphere = clearance_to(shape_of(MUSLIN_SHAPE_SPHERE, {0.1, 0.05, 0.3}, {}, 0.1));
  EXPECT_NEAR(sphere.gap, 0.2, 1e-12);
  EXPECT_NEAR(sphere.point[0], 0.1, 1e-12);
  EXPECT_EQ(sphere.crossing_count, 0);
  const muslin_clearance capsule =
      clearance_to(shape_of(MUSLIN_SHAPE_CAPSULE, {0.5, 0.1, 1}, {1.5, 0.1, 0}, 0.1));
  EXPECT_NEAR(capsule.gap, std::sqrt(0.5) - 0.1, 1e-12);
  EXPECT_NEAR(capsule.point[1], 0.1, 1e-12);
  EXPECT_NEAR(clearance_to(shape_of(MUSLIN_SHAPE_PLANE, {-1, 0, 0}, {3, 0, 4})).gap, 0.3, 1e-12);
  EXPECT_NEAR(clearance_to(shape_of(MUSLIN_SHAPE_CYLINDER, {0.1, 0, 0.2}, {0.1, 0, 1}, 0.03)).gap, 0.2,
              1e-12);
  const Specimen wall = Specimen().add(9, 9, parallelogram({0.7, -2, -2}, {0, 4, 0}, {0, 0, 4}));
  EXPECT_NEAR(clearance_to(wall.as_shape()).gap, 0.2, kRounding);
}

TEST(Clearance, FollowsTheBodysPose) {
  // Turned about Y by an eighth of a turn, the cube hangs by an edge that is shorter than a cell.
  const muslin_pose pose{{0.1, 0.1, 0.5}, {std::cos(pi / 8), 0, std::sin(pi / 8), 0}};
  const muslin_clearance cube = clearance_to(shape_of(MUSLIN_SHAPE_BOX, {}, {0.1, 0.1, 0.1}), &pose);
  EXPECT_NEAR(cube.gap, 0.5 - 0.05 * std::sqrt(2), 1e-12);
  EXPECT_NEAR(cube.point[0], 0.1, 1e-12);
}

TEST(Clearance, GivesDepthAndCountWhereTheyCross) {
  const muslin_clearance sphere = clearance_to(shape_of(MUSLIN_SHAPE_SPHERE, {0, 0, 0.04}, {}, 0.05));
  EXPECT_NEAR(sphere.gap, -0.01, 1e-12);
  EXPECT_EQ(sphere.crossing_count, 6);  // the triangles at the middle vertex
  const muslin_clearance plane = clearance_to(shape_of(MUSLIN_SHAPE_PLANE, {-0.4, 0, 0}, {1, 0, 0}));
  EXPECT_NEAR(plane.gap, -0.1, 1e-12);
  EXPECT_EQ(plane.crossing_count, 5);
  const muslin_clearance buried = clearance_to(shape_of(MUSLIN_SHAPE_BOX, {0, 0, 0.3}, {4, 4, 1}));
  EXPECT_NEAR(buried.gap, -0.2, 1e-12);
  EXPECT_EQ(buried.crossing_count, 25);
  // A needle within one triangle: its four long edges, and the diagonals of its four long faces.
  const muslin_clearance needle = clearance_to(shape_of(MUSLIN_SHAPE_BOX, {0.2, 0.05, 0.1}, {0.01, 0.01, 1}));
  EXPECT_EQ(needle.gap, 0);
  EXPECT_EQ(needle.crossing_count, 8);
  EXPECT_EQ(clearance_to(shape_of(MUSLIN_SHAPE_BOX, {0, 0, -0.5}, {4, 4, 1})).crossing_count, 0);  // touching
}

TEST(Crossings, AreWhereEdgesPierceTriangles) {
  const Specimen spiked{{0, 0, 0, 4, 0, 0, 0, 4, 0, 1, 1, 1, 1, 1, -1, 2, 1, -1}, {0, 1, 2, 3, 4, 5}, {}};
  std::array<double, 6> places{};
  uint32_t count = 0;
  check(muslin_gauge_find_crossings(gauge_of(spiked).get(), places.data(), 2, &count));
  ASSERT_EQ(count, 2);
  EXPECT_DOUBLE_EQ(places[0] + places[3], 1 + 1.5);
  check(muslin_gauge_find_crossings(gauge_of(level_square()).get(), nullptr, 0, &count));
  EXPECT_EQ(count, 0);
}

/// An upright sheet of 0.6 m by 0.6 m, whose point (x, z) is moved to `place(x, z)`.
Specimen curtain(const Formula& place) {
  return Specimen().add(120, 120, [&](double s, double t) { return place(0.6 * s - 0.3, 0.6 * t - 0.3); });
}

/// Of spans that were laid while the curtain was flat. Their midpoints cover 0.24 m each way.
muslin_folds folds_of(const Formula& place) {
  const GaugeHandle gauge = gauge_of(curtain([](double x, double z) { return Point{x, 0, z}; }));
  muslin_torso_def torso = initialised(muslin_torso_def_init);
  torso.width = torso.height = 0.36;
  check(muslin_gauge_set_torso(gauge.get(), &torso));
  move_to(gauge, curtain(place));
  muslin_folds folds = initialised(muslin_folds_init);
  check(muslin_gauge_get_folds(gauge.get(), &folds));
  return folds;
}

TEST(Folds, OfARippleFollowItsWavelengthAndDirection) {
  constexpr double kHeight = 1e-3, kWave = 2 * pi / 0.08;
  const double broad = 1 - std::cos(kWave * 0.06), fine = 1 - std::cos(kWave * 0.02) - broad / 9;
  const double rms = kHeight / std::sqrt(2);
  // Chords of 5 mm flatten the ripple by up to (kWave * 0.005)^2 / 8, or 2%.
  const muslin_folds upright = folds_of([](double x, double z) {
    return Point{x, kHeight * std::sin(kWave * x), z};
  });
  EXPECT_NEAR(upright.broad_vertical, rms * broad, 0.02 * rms * broad);
  EXPECT_NEAR(upright.fine_vertical, rms * fine, 0.02 * rms * fine);
  EXPECT_LT(upright.broad_horizontal + upright.fine_horizontal, kRounding);
  const muslin_folds level = folds_of([](double x, double z) {
    return Point{x, kHeight * std::sin(kWave * z), z};
  });
  EXPECT_NEAR(level.broad_horizontal, rms * broad, 0.02 * rms * broad);
  EXPECT_NEAR(level.fine_horizontal, rms * fine, 0.02 * rms * fine);
  EXPECT_LT(level.broad_vertical + level.fine_vertical, kRounding);
}

TEST(Folds, OfAGentleCurveAreBroadButNotFine) {
  constexpr double kRadius = 0.2;
  const muslin_folds folds = folds_of([](double x, double z) {
    return Point{5 + kRadius * std::sin(x / kRadius), z, kRadius * std::cos(x / kRadius)};
  });
  const auto sagitta = [](double span) { return kRadius * (1 - std::cos(span / 2 / kRadius)); };
  EXPECT_NEAR(folds.broad_vertical, sagitta(0.12), sagitta(0.005));
  EXPECT_NEAR(folds.fine_vertical, sagitta(0.04) - sagitta(0.12) / 9, 1e-6);
}

TEST(Outline, DistanceIsSignedAndSeenFromAbove) {
  const std::array<double, 18> ell{0, 0, 0, 2, 0, 5, 2, 1, 0, 1, 1, 0, 1, 2, 0, 0, 2, 0};
  const auto distance = [&](const Point& point) {
    double value = 0;
    check(muslin_outline_get_distance(ell.data(), 6, point.data(), &value));
    return value;
  };
  EXPECT_NEAR(distance({0.7, 0.6, 9}), -0.5, 1e-12);
  EXPECT_NEAR(distance({0.25, 1, 0}), -0.25, 1e-12);  // level with two corners
  EXPECT_NEAR(distance({1.5, 1.2, 0}), 0.2, 1e-12);
  EXPECT_NEAR(distance({-3, -4, 0}), 5, 1e-12);
}

TEST(GaugeInput, IsRefusedByNameAndChangesNothing) {
  Specimen square = level_square();
  const GaugeHandle handle = gauge_of(square);
  muslin_gauge* gauge = handle.get();
  expect_refusal(muslin_gauge_set_positions(gauge, square.positions.data(), 24), "has 25 vertices");
  square.positions[0] = -9;
  square.positions[7] = NAN;
  expect_refusal(muslin_gauge_set_positions(gauge, square.positions.data(), 25), "vertex 2");
  muslin_extent extent{};
  expect_refusal(muslin_gauge_get_extent(gauge, &extent), "struct_size");
  extent = initialised(muslin_extent_init);
  expect_refusal(muslin_gauge_get_extent(nullptr, &extent), "gauge is a null");
  check(muslin_gauge_get_extent(gauge, &extent));
  EXPECT_EQ(extent.low[0], -0.5);

  muslin_folds folds = initialised(muslin_folds_init);
  muslin_torso_def torso = initialised(muslin_torso_def_init);
  torso.fine_span = 0.2;
  expect_refusal(muslin_gauge_set_torso(gauge, &torso), "fine_span");
  torso = initialised(muslin_torso_def_init);
  torso.up[0] = 1;
  torso.up[2] = 0;
  expect_refusal(muslin_gauge_set_torso(gauge, &torso), "parallel");
  expect_refusal(muslin_gauge_get_folds(gauge, &folds), "no torso");

  muslin_opening opening = initialised(muslin_opening_init);
  expect_refusal(muslin_gauge_get_opening(gauge, 1, &opening), "index 1");
  const Point zero{}, lost{NAN, 0, 0};
  double value = 0;
  int32_t winding = 0;
  uint32_t count = 0;
  expect_refusal(muslin_gauge_get_opening_gap(gauge, 0, zero.data(), zero.data(), &value),
                 "must not be zero");
  expect_refusal(muslin_gauge_get_winding(gauge, lost.data(), 1, &winding), "points");
  expect_refusal(muslin_outline_get_distance(zero.data(), 1, zero.data(), &value), "corner_count");
  const muslin_shape_def speck = shape_of(MUSLIN_SHAPE_SPHERE, {}, {}, 0);
  expect_refusal(muslin_gauge_get_cap_crossings(gauge, &speck, nullptr, &count, 0), "opening_capacity");
  expect_refusal(muslin_gauge_get_cap_crossings(gauge, &speck, nullptr, &count, 1), "radius");
}

}  // namespace
}  // namespace muslin::test
