#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <string>

#include "tests/generators/proximity.h"
#include "tests/generators/surface.h"

namespace muslin::testing {
namespace {

struct Size {
  const char* name;
  muslin_tshirt_def def;
};

std::ostream& operator<<(std::ostream& stream, const Size& size) { return stream << size.name; }

Size size(const char* name, double scale, double cell) {
  muslin_tshirt_def def = default_tshirt();
  for (double* length : {&def.body_width, &def.body_length, &def.sleeve_length, &def.sleeve_width,
                         &def.neck_width, &def.neck_depth}) {
    *length *= scale;
  }
  def.cell = cell;
  return {name, def};
}

/// The openings from -X to +X: a cuff, the hem and the neck in that order, and the other cuff.
std::vector<Loop> openings(const Surface& shirt) {
  std::vector<Loop> loops = boundary_loops(shirt);
  const auto rank = [&](const Loop& loop) { return centre(shirt, loop).dot(Vector(1, 0, 0.01)); };
  std::sort(loops.begin(), loops.end(), [&](const Loop& a, const Loop& b) { return rank(a) < rank(b); });
  return loops;
}

Eigen::AlignedBox3d pattern_box(const Surface& shirt, const std::vector<size_t>& piece) {
  Eigen::AlignedBox3d box;
  for (const size_t t : piece) {
    for (const Vector& uv : shirt.pattern[t]) box.extend(uv);
  }
  return box;
}

class Tshirt : public ::testing::TestWithParam<Size> {
 protected:
  const muslin_tshirt_def def = GetParam().def;
  const Surface shirt = generate(def);
};

INSTANTIATE_TEST_SUITE_P(Sizes, Tshirt,
                         ::testing::Values(Size{"Default", default_tshirt()}, size("Coarse", 1, 0.04),
                                           size("ChildFine", 0.72, 0.005), size("ChildCoarse", 0.72, 0.04),
                                           size("Xxl", 1.3, 0.012), size("XxlCoarse", 1.3, 0.04)),
                         ::testing::PrintToStringParamName());

TEST_P(Tshirt, IsASphereWithFourHoles) {
  EXPECT_TRUE(is_consistently_wound(shirt));
  EXPECT_EQ(boundary_loops(shirt).size(), 4U);
  EXPECT_EQ(euler_characteristic(shirt), 2 - 4);
}

TEST_P(Tshirt, OpeningsHaveTheGivenMeasurements) {
  const std::vector<Loop> loops = openings(shirt);
  ASSERT_EQ(loops.size(), 4U);
  EXPECT_NEAR(girth(shirt, loops[0]) / (2 * def.sleeve_width), 1, 0.01);
  EXPECT_NEAR(girth(shirt, loops[3]) / (2 * def.sleeve_width), 1, 0.01);
  EXPECT_NEAR(girth(shirt, loops[1]) / (2 * def.body_width), 1, 0.01);
  // The front neckline dips lowest, and it faces -Y.
  const uint32_t lowest = *std::min_element(loops[2].begin(), loops[2].end(), [&](uint32_t a, uint32_t b) {
    return shirt.positions[a].z() < shirt.positions[b].z();
  });
  EXPECT_LT(shirt.positions[lowest].y(), -0.02);
  EXPECT_NEAR(shirt.positions[lowest].z() - centre(shirt, loops[1]).z(), def.body_length - def.neck_depth,
              0.003);
}

TEST_P(Tshirt, IsCutAsFourSeparatePieces) {
  const auto pieces = pattern_pieces(shirt);
  ASSERT_EQ(pieces.size(), 4U);
  const Vector body(def.body_width, def.body_length, 0);
  const Vector sleeve(2 * def.sleeve_width, def.sleeve_length, 0);
  for (size_t i = 0; i < 4; ++i) {
    const Eigen::AlignedBox3d box = pattern_box(shirt, pieces[i]);
    EXPECT_LT((box.sizes() - (i < 2 ? body : sleeve)).norm(), 1e-6) << "piece " << i;
    for (size_t j = 0; j < i; ++j) EXPECT_FALSE(box.intersects(pattern_box(shirt, pieces[j])));
  }
}

TEST_P(Tshirt, PatternAreaIsThatOfThePose) {
  double posed = 0;
  for (size_t t = 0; t < shirt.triangles.size(); ++t) {
    const auto [a, b, c] = posed_corners(shirt, t);
    posed += (b - a).cross(c - a).norm() / 2;
  }
  EXPECT_NEAR(pattern_area(shirt) / posed, 1, 0.002);
  // Neck, shoulder slope, armholes and sleeve caps take about a tenth off the four rectangles.
  const double rectangles = 2 * def.body_width * def.body_length + 4 * def.sleeve_width * def.sleeve_length;
  EXPECT_NEAR(pattern_area(shirt) / rectangles, 0.88, 0.03);
}

TEST_P(Tshirt, BothSidesOfEverySeamAreEquallyLong) {
  std::map<std::pair<uint32_t, uint32_t>, double> first_length;
  double worst = 0;
  for (size_t t = 0; t < shirt.triangles.size(); ++t) {
    for (size_t k = 0; k < 3; ++k) {
      const double length = (shirt.pattern[t][(k + 1) % 3] - shirt.pattern[t][k]).norm();
      const auto edge = std::minmax(shirt.triangles[t][k], shirt.triangles[t][(k + 1) % 3]);
      worst = std::max(worst, std::abs(first_length.try_emplace(edge, length).first->second / length - 1));
    }
  }
  // The curves are equally long, but they bend differently, so their chords differ a little.
  EXPECT_LT(worst, 0.02);
}

TEST_P(Tshirt, HasNoSliversAndIsPosedWithoutStretch) {
  const Quality q = quality(shirt);
  EXPECT_GT(q.least_angle, 30);
  EXPECT_LT(q.greatest_angle, 112);
  EXPECT_GT(q.shortest_edge, 0.7 * def.cell);
  EXPECT_LT(q.longest_edge, 1.7 * def.cell);
  EXPECT_LT(q.greatest_strain, 0.025);
}

TEST_P(Tshirt, KeepsClearOfItself) {
  // In a fine mesh, even flat, triangles that share no vertex are only a triangle's height apart.
  const double wanted = std::min(0.004, 0.45 * def.cell);
  EXPECT_GE(least_self_distance(shirt, 2 * wanted), wanted);
}

TEST_P(Tshirt, HoldsTheDefaultHangerInsideWithItsHookOutside) {
  const std::vector<muslin_shape_def> shapes = generate(default_hanger());
  double least = HUGE_VAL;
  for (const muslin_shape_def& shape : shapes) least = std::min(least, clearance(shirt, shape));
  EXPECT_GT(least, def.cell < 0.02 ? 0.004 : 0.002);  // long edges cut inside the shoulder's curve
  EXPECT_LT(least, 0.008);
  // The wire touches no cloth, so between these points it passes through an opening.
  EXPECT_NEAR(winding_number(shirt, vector(shapes[8].center)), 1, 1e-6);
  EXPECT_NEAR(winding_number(shirt, vector(shapes[17].center)), 1, 1e-6);
  EXPECT_NEAR(winding_number(shirt, Vector(0, 0, default_hanger().stem_length)), 0, 1e-6);
  EXPECT_NEAR(winding_number(shirt, vector(shapes.back().b)), 0, 1e-6);
}

TEST(DefaultTshirt, HasAboutThreeThousandVertices) {
  EXPECT_NEAR(static_cast<double>(generate(default_tshirt()).positions.size()), 3000, 150);
}

TEST(RandomTshirt, IsSoundWheneverItsMeasurementsAreAccepted) {
  std::mt19937 random(1);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  int accepted = 0;
  for (int trial = 0; trial < 200; ++trial) {
    muslin_tshirt_def def = default_tshirt();
    def.body_width = between(0.2, 0.8);
    def.body_length = between(0.2, 0.9);
    def.sleeve_length = between(0.05, 0.6);
    def.sleeve_width = between(0.06, 0.3);
    def.neck_width = between(0.06, 0.3);
    def.neck_depth = between(0, 0.2);
    def.shoulder_slope = between(0, 0.7);
    def.cell = between(0.015, 0.045);
    if (is_refused(def)) continue;
    ++accepted;
    SCOPED_TRACE("trial " + std::to_string(trial));
    const Surface shirt = generate(def);
    const Quality q = quality(shirt);
    EXPECT_TRUE(is_consistently_wound(shirt));
    EXPECT_EQ(euler_characteristic(shirt), -2);
    EXPECT_GT(q.least_angle, 20);
    EXPECT_LT(q.greatest_strain, 0.05);
    EXPECT_GE(least_self_distance(shirt, 0.004), 0.004);
  }
  EXPECT_GT(accepted, 60);
}

TEST(Proximity, FindsACrossingAndAGap) {
  const Corners flat{Vector(0, 0, 0), Vector(1, 0, 0), Vector(0, 1, 0)};
  EXPECT_EQ(segment_triangle_distance({0.2, 0.2, -1}, {0.2, 0.2, 1}, flat), 0);
  EXPECT_DOUBLE_EQ(segment_triangle_distance({0.5, -0.25, -1}, {0.5, -0.25, 1}, flat), 0.25);
  Surface two;
  two.positions = {flat[0], flat[1], flat[2], {0.2, 0.2, 0.5}, {1, 0, 2}, {0, 1, 2}};
  two.triangles = {{0, 1, 2}, {3, 4, 5}};
  EXPECT_DOUBLE_EQ(least_self_distance(two, 1), 0.5);
}

}  // namespace
}  // namespace muslin::testing
