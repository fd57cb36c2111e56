// The measurements that need an inside: openings, winding numbers and caps.
#include <cmath>
#include <numbers>
#include <numeric>

#include "tests/measure/specimen.h"

namespace muslin::test {
namespace {

using std::numbers::pi;

constexpr uint32_t kSides = 24;

/// Around Z from 0 to 1, with an elliptic section that is half as large at the top.
Formula cone(double half_width, double half_depth) {
  return [=](double s, double t) {
    return Point{half_width * (1 - t / 2) * std::cos(2 * pi * s),
                 half_depth * (1 - t / 2) * std::sin(2 * pi * s), t};
  };
}

Specimen skirt(double half_width = 0.4, double half_depth = 0.4) {
  return Specimen().add(kSides, 4, cone(half_width, half_depth), true);
}

uint32_t opening_count(const GaugeHandle& gauge) {
  uint32_t count = 0;
  check(muslin_gauge_get_opening_count(gauge.get(), &count));
  return count;
}

int32_t winding_at(const GaugeHandle& gauge, const Point& point) {
  int32_t winding = 0;
  check(muslin_gauge_get_winding(gauge.get(), point.data(), 1, &winding));
  return winding;
}

std::vector<uint32_t> cap_crossings(const GaugeHandle& gauge, const muslin_shape_def& shape) {
  std::vector<uint32_t> counts(opening_count(gauge));
  check(muslin_gauge_get_cap_crossings(gauge.get(), &shape, nullptr, counts.data(), opening_count(gauge)));
  return counts;
}

TEST(Openings, ComeLongestFirstWithTheirCentres) {
  const GaugeHandle gauge = gauge_of(skirt());
  ASSERT_EQ(opening_count(gauge), 2);
  for (const uint32_t index : {0, 1}) {
    muslin_opening opening = initialised(muslin_opening_init);
    check(muslin_gauge_get_opening(gauge.get(), index, &opening));
    EXPECT_EQ(opening.vertex_count, kSides);
    EXPECT_NEAR(opening.perimeter, 2 * kSides * (0.4 - 0.2 * index) * std::sin(pi / kSides), kRounding);
    EXPECT_NEAR(std::hypot(opening.center[0], opening.center[1], opening.center[2] - index), 0, kRounding);
  }
}

TEST(Openings, GapeByTheAxesOfAnEllipse) {
  const GaugeHandle gauge = gauge_of(skirt(0.4, 0.1));
  const Point x{2, 0, 0}, y{0, -3, 0};
  double gap = 0;
  check(muslin_gauge_get_opening_gap(gauge.get(), 0, x.data(), y.data(), &gap));
  EXPECT_NEAR(gap, 0.2, kRounding);
  check(muslin_gauge_get_opening_gap(gauge.get(), 1, y.data(), x.data(), &gap));
  EXPECT_NEAR(gap, 0.4, kRounding);
}

TEST(Winding, IsOneWithinTheCapsHoweverTrianglesAreWound) {
  for (const size_t flip_every : {1, 2, 5, 1000}) {
    Specimen cloth = skirt();
    for (size_t i = 0; i < cloth.triangles.size(); i += 3 * flip_every)
      std::swap(cloth.triangles[i], cloth.triangles[i + 1]);
    const GaugeHandle gauge = gauge_of(cloth);
    for (const Point& inside : {Point{0, 0, 1e-4}, {0.1, 0.1, 0.9999}, {0.299, 0, 0.5}})
      EXPECT_EQ(winding_at(gauge, inside), 1) << flip_every;
    for (const Point& outside : {Point{0, 0, -1e-4}, {0, 0, 1.0001}, {0.301, 0, 0.5}})
      EXPECT_EQ(winding_at(gauge, outside), 0) << flip_every;
  }
}

TEST(Winding, TellsInsideOutAndLinings) {
  const GaugeHandle gauge = gauge_of(skirt());
  move_to(gauge, skirt(-0.4, 0.4));
  EXPECT_EQ(winding_at(gauge, {0, 0, 0.5}), -1);
  const GaugeHandle lined = gauge_of(skirt().add(kSides, 4, cone(-0.2, 0.2), true));
  EXPECT_EQ(winding_at(lined, {0, 0, 0.5}), 2);
  EXPECT_EQ(winding_at(lined, {0.2, 0, 0.5}), 1);
}

TEST(Winding, IsNotUpsetByAPocket) {
  Specimen cloth = skirt();
  cloth.positions.insert(cloth.positions.end(), {0.32F, 0.04F, 0.5F});
  cloth.triangles.insert(cloth.triangles.begin(), {kSides, kSides + 1, cloth.vertex_count() - 1});
  const GaugeHandle gauge = gauge_of(cloth);
  EXPECT_EQ(opening_count(gauge), 2);
  EXPECT_EQ(winding_at(gauge, {0.3, 0.04, 0.3}), 1);
  EXPECT_EQ(winding_at(gauge, {0.39, 0.04, 0.3}), 0);
}

TEST(Caps, AreCrossedOnceByAWireThroughTheirVeryCentre) {
  using Counts = std::vector<uint32_t>;
  const GaugeHandle gauge = gauge_of(skirt());
  const auto wire = [&](muslin_shape_type type, double from, double to) {
    return cap_crossings(gauge, shape_of(type, {0, 0, from}, {0, 0, to}, 0.01));
  };
  EXPECT_EQ(wire(MUSLIN_SHAPE_CAPSULE, 0.5, 1.5), (Counts{0, 1}));
  EXPECT_EQ(wire(MUSLIN_SHAPE_CYLINDER, -1, 2), (Counts{1, 1}));
  EXPECT_EQ(wire(MUSLIN_SHAPE_CAPSULE, 0.5, 0.999), (Counts{0, 0}));
  EXPECT_EQ(wire(MUSLIN_SHAPE_CAPSULE, 0.5, 1)[1] + wire(MUSLIN_SHAPE_CAPSULE, 1, 1.5)[1], 1);
  EXPECT_EQ(cap_crossings(gauge, shape_of(MUSLIN_SHAPE_SPHERE, {0, 0, 0.05}, {}, 0.1)), (Counts{1, 0}));
  EXPECT_EQ(cap_crossings(gauge, shape_of(MUSLIN_SHAPE_BOX, {0, 0, 1}, {0.1, 0.1, 0.1})), (Counts{0, 1}));
}

TEST(Shirt, HoldsTheHangersPadsButNotItsHook) {
  for (const muslin_seams seams : {MUSLIN_SEAMS_SHARED, MUSLIN_SEAMS_STITCHED}) {
    muslin_tshirt_def shirt = initialised(muslin_tshirt_def_init);
    shirt.seams = seams;
    shirt.cell = 0.03;
    muslin_mesh* mesh = nullptr;
    check(muslin_mesh_create_tshirt(&shirt, &mesh));
    muslin_cloth_def def = initialised(muslin_cloth_def_init);
    check(muslin_mesh_fill_cloth_def(mesh, &def));
    const GaugeHandle gauge = gauge_of(def);
    muslin_mesh_destroy(mesh);
    ASSERT_EQ(opening_count(gauge), 4);

    const muslin_hanger_def hanger = initialised(muslin_hanger_def_init);
    uint32_t count = 0;
    check(muslin_hanger_get_shape_count(&hanger, &count));
    muslin_shape_def shape = initialised(muslin_shape_def_init);
    for (uint32_t index = 0; index < count; ++index) {
      check(muslin_hanger_get_shape(&hanger, index, &shape));
      if (index + 1 == hanger.pads_per_arm || index + 1 == 2 * hanger.pads_per_arm) {
        EXPECT_EQ(winding_at(gauge, std::to_array(shape.center)), 1);
      }
      if (shape.type != MUSLIN_SHAPE_CAPSULE) continue;
      // The wire is clear of the cloth, so it can go in or out only through a cap.
      const std::vector<uint32_t> crossings = cap_crossings(gauge, shape);
      EXPECT_EQ(
          std::reduce(crossings.begin(), crossings.end()),
          std::abs(winding_at(gauge, std::to_array(shape.a)) - winding_at(gauge, std::to_array(shape.b))));
    }
    EXPECT_EQ(winding_at(gauge, std::to_array(shape.b)), 0);  // the hook's tip
  }
}

}  // namespace
}  // namespace muslin::test
