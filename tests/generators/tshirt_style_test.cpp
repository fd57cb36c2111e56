// The T-shirt's postures, layers, necks and seams, in every combination.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/generators/proximity.h"
#include "tests/generators/surface.h"

namespace muslin::testing {
namespace {

struct Style {
  std::string name;
  muslin_tshirt_def def;
};

std::ostream& operator<<(std::ostream& stream, const Style& style) { return stream << style.name; }

bool is_flat(const muslin_tshirt_def& def) { return def.posture == MUSLIN_POSTURE_FLAT; }

std::vector<Style> styles() {
  muslin_tshirt_def long_sleeved = default_tshirt();
  long_sleeved.sleeve_length = 0.65;
  long_sleeved.sleeve_width = 0.15;
  long_sleeved.cell = 0.025;
  std::vector<Style> all;
  for (auto [name, def] : {Style{"Child", child_tshirt()}, Style{"Long", long_sleeved}}) {
    for (const std::string build : {"Upright", "Flat", "Single"}) {
      def.posture = build == "Upright" ? MUSLIN_POSTURE_UPRIGHT : MUSLIN_POSTURE_FLAT;
      def.layers = build == "Single" ? 1 : 2;
      def.neck = MUSLIN_NECK_ROUND;
      all.push_back({name + build + "Round", def});
      def.neck = MUSLIN_NECK_NOTCH;
      all.push_back({name + build + "Notch", def});
    }
  }
  return all;
}

void expect_shirt_topology(const Surface& shirt, uint32_t layers) {
  EXPECT_TRUE(is_consistently_wound(shirt));
  EXPECT_EQ(boundary_loops(shirt).size(), layers == 2 ? 4U : 1U);
  EXPECT_EQ(euler_characteristic(shirt), layers == 2 ? -2 : 1);
}

void expect_clear_of_itself(const Surface& shirt, const muslin_tshirt_def& def) {
  const double wanted = is_flat(def) ? 0.9 * def.layer_gap - kRounding : 0.001;
  EXPECT_GE(least_self_distance(shirt, 2 * wanted), wanted);
}

class TshirtStyle : public ::testing::TestWithParam<Style> {
 protected:
  const muslin_tshirt_def def = GetParam().def;
  const Surface shirt = generate(def);
};

INSTANTIATE_TEST_SUITE_P(All, TshirtStyle, ::testing::ValuesIn(styles()),
                         ::testing::PrintToStringParamName());

TEST_P(TshirtStyle, IsWholeAndClearOfItself) {
  expect_shirt_topology(shirt, def.layers);
  expect_clear_of_itself(shirt, def);
  EXPECT_TRUE(shirt.stitches.empty());
}

TEST_P(TshirtStyle, HasNoSliversAndMatchesItsPattern) {
  const Quality q = quality(shirt);
  EXPECT_GT(q.least_angle, 30);
  EXPECT_LT(q.greatest_angle, 112);
  EXPECT_GT(q.shortest_edge, 0.7 * def.cell);
  EXPECT_LT(q.longest_edge, 1.7 * def.cell);
  // An edge 0.7 cells long that climbs a whole gap is stretched by 1%.
  const double flat_strain = def.layers == 2 ? 0.01 : 2e-5;
  EXPECT_LT(q.greatest_strain, is_flat(def) ? flat_strain : 0.025);
  EXPECT_EQ(pattern_pieces(shirt).size(), def.layers + 2);
}

TEST_P(TshirtStyle, StitchesJoinSeparatePiecesIntoTheSameShirt) {
  muslin_tshirt_def stitched_def = def;
  stitched_def.seams = MUSLIN_SEAMS_STITCHED;
  const Surface stitched = generate(stitched_def);
  // Each piece is a disc.
  EXPECT_EQ(boundary_loops(stitched).size(), def.layers + 2);
  EXPECT_EQ(euler_characteristic(stitched), static_cast<int>(def.layers) + 2);
  for (const auto& [a, b] : stitched.stitches) EXPECT_EQ(stitched.positions.at(a), stitched.positions.at(b));
  const Surface joined = welded(stitched);
  EXPECT_EQ(joined.positions, shirt.positions);
  EXPECT_EQ(joined.triangles, shirt.triangles);
  EXPECT_EQ(joined.pattern, shirt.pattern);
}

TEST(FlatTshirt, LiesInTwoPlanesWithItsFrontUp) {
  const muslin_tshirt_def def = child_tshirt();
  const Surface shirt = generate(def);
  EXPECT_NEAR(static_cast<double>(shirt.positions.size()), 1000, 200);
  const auto pieces = pattern_pieces(shirt);
  for (const size_t face : {0, 1}) {
    for (const size_t t : pieces[face]) {
      const auto [a, b, c] = posed_corners(shirt, t);
      EXPECT_GT((b - a).cross(c - a).normalized().z() * (face == 0 ? 1 : -1), 0.98);
    }
  }
  const auto count_at = [&](double z) {
    return std::ranges::count_if(shirt.positions,
                                 [&](const Vector& p) { return std::abs(p.z() - z) < kRounding; });
  };
  const auto in_planes = count_at(0) + count_at(def.layer_gap / 2) + count_at(def.layer_gap);
  EXPECT_GT(static_cast<double>(in_planes), 0.97 * static_cast<double>(shirt.positions.size()));
  for (const Vector& position : shirt.positions) {
    EXPECT_GE(position.z(), 0);
    EXPECT_LT(position.z(), 2 * def.layer_gap);
  }
  EXPECT_NEAR(winding_number(shirt, Vector(0, 0, def.layer_gap / 2)), 1, 1e-6);
}

TEST(FlatTshirt, WithANotchAndLevelShouldersIsATOfRectangles) {
  muslin_tshirt_def def = child_tshirt();
  def.shoulder_slope = 0;
  def.neck = MUSLIN_NECK_NOTCH;
  def.neck_depth = 0.08;
  for (const uint32_t layers : {1U, 2U}) {
    def.layers = layers;
    const Surface shirt = generate(def);
    const double shoulder = shirt.positions[shirt.landmarks.at("shoulder_left")].x();
    const double overhang = shoulder + def.sleeve_length - def.body_width / 2;
    const double tee = def.body_width * def.body_length + 2 * overhang * def.sleeve_width;
    const double notches = def.neck_width * def.neck_depth * (layers == 2 ? 1.3 : 1);
    EXPECT_NEAR(pattern_area(shirt), layers * tee - notches, kRounding);
  }
}

TEST(RandomTshirt, OfAnyStyleIsSoundWheneverItIsAccepted) {
  std::mt19937 random(2);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  int accepted = 0;
  for (int trial = 0; trial < 240; ++trial) {
    muslin_tshirt_def def = default_tshirt();
    def.body_width = between(0.25, 0.7);
    def.body_length = between(0.25, 0.8);
    def.sleeve_length = between(0.05, 0.65);
    def.sleeve_width = between(0.08, 0.25);
    def.neck_width = between(0.08, 0.25);
    def.neck_depth = std::max(0.0, between(-0.02, 0.15));
    def.shoulder_slope = std::max(0.0, between(-0.1, 0.7));
    def.cell = between(0.02, 0.045);
    def.layer_gap = between(0.0005, 0.005);
    def.neck = trial % 2;
    def.posture = trial / 2 % 4 == 0 ? MUSLIN_POSTURE_UPRIGHT : MUSLIN_POSTURE_FLAT;
    def.layers = trial / 2 % 4 == 1 ? 1 : 2;
    if (is_refused(def)) continue;
    ++accepted;
    SCOPED_TRACE("trial " + std::to_string(trial));
    const Surface shirt = generate(def);
    expect_shirt_topology(shirt, def.layers);
    expect_clear_of_itself(shirt, def);
    const Quality q = quality(shirt);
    EXPECT_GT(q.least_angle, 20);
    EXPECT_LT(q.greatest_strain, 0.05);
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace muslin::testing
