#include <gtest/gtest.h>

#include <algorithm>

#include "tests/generators/surface.h"

namespace muslin::testing {
namespace {

Vector at(const Surface& surface, const std::string& name) {
  return surface.positions.at(surface.landmarks.at(name));
}

void expect_at(const Surface& surface, const std::string& name, const Vector& place,
               double within = kRounding) {
  EXPECT_LT((at(surface, name) - place).norm(), within) << name << " is at " << at(surface, name).transpose();
}

/// The pieces of the pattern that use a landmark's vertex.
std::vector<size_t> pieces_at(const Surface& surface, const std::string& name) {
  const auto uses = [&](size_t t) {
    return std::ranges::count(surface.triangles[t], surface.landmarks.at(name)) > 0;
  };
  const auto pieces = pattern_pieces(surface);
  std::vector<size_t> found;
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    if (std::ranges::any_of(pieces[piece], uses)) found.push_back(piece);
  }
  return found;
}

TEST(Landmarks, OfASheetAreItsCornersEdgeMiddlesAndCentre) {
  muslin_sheet_def def = default_sheet();
  def.width = 0.4;   // 20 edges
  def.length = 0.3;  // 15 edges, so no vertex is in the middle
  const Surface sheet = generate(def);
  EXPECT_EQ(sheet.landmarks.size(), 9U);
  expect_at(sheet, "corner_top_left", {-0.2, 0.15, 0});
  expect_at(sheet, "corner_top_right", {0.2, 0.15, 0});
  expect_at(sheet, "corner_bottom_left", {-0.2, -0.15, 0});
  expect_at(sheet, "corner_bottom_right", {0.2, -0.15, 0});
  expect_at(sheet, "edge_top", {0, 0.15, 0});
  expect_at(sheet, "edge_bottom", {0, -0.15, 0});
  expect_at(sheet, "edge_left", {-0.2, -0.01, 0});
  expect_at(sheet, "edge_right", {0.2, -0.01, 0});
  for (const Vector& position : sheet.positions)
    EXPECT_LE(at(sheet, "center").norm(), position.norm() + kRounding);
}

TEST(Landmarks, OfAFlatShirtFollowFromItsMeasurements) {
  const muslin_tshirt_def def = child_tshirt();
  const Surface shirt = generate(def);
  const double gap = def.layer_gap;
  EXPECT_EQ(shirt.landmarks.size(), 13U);
  expect_at(shirt, "hem_center", {0, -0.25, gap});
  expect_at(shirt, "hem_center_back", {0, -0.25, 0});
  expect_at(shirt, "neck_front", {0, 0.25 - 0.06, gap});
  expect_at(shirt, "neck_back", {0, 0.25 - 0.3 * 0.06, 0});
  for (const auto& [side, x] : {std::pair("left", 1.0), std::pair("right", -1.0)}) {
    const std::string suffix = std::string("_") + side;
    const Vector neck(x * 0.06, 0.25, gap / 2);
    const Vector outward = Vector(x, -def.shoulder_slope, 0).normalized();
    const Vector down = Vector(-x * def.shoulder_slope, -1, 0).normalized();
    const Vector shoulder = at(shirt, "shoulder" + suffix);
    const Vector underarm = at(shirt, "underarm" + suffix);
    expect_at(shirt, "hem" + suffix, {x * 0.18, -0.25, gap / 2});
    expect_at(shirt, "shoulder" + suffix, neck + outward * (shoulder - neck).norm());
    expect_at(shirt, "cuff" + suffix, shoulder + 0.14 * outward + 0.08 * down + Vector(0, 0, gap / 2));
    EXPECT_NEAR(underarm.x(), x * 0.18, kRounding);
    EXPECT_NEAR((underarm - neck).dot(down), 0.16, kRounding);
    // No point of an equilateral lattice is further than 0.58 edges from a vertex.
    expect_at(shirt, "chest", {0, underarm.y(), gap}, 0.6 * def.cell);
  }
  EXPECT_NEAR(at(shirt, "chest").z(), gap, kRounding);
}

TEST(Landmarks, OfASingleLayerLieUnderThoseOfTwo) {
  muslin_tshirt_def def = child_tshirt();
  const Surface sewn = generate(def);
  def.layers = 1;
  const Surface single = generate(def);
  EXPECT_EQ(single.landmarks.size(), 12U);
  for (const auto& [name, vertex] : single.landmarks) {
    const Vector above = at(sewn, name == "neck_back" ? "neck_front" : name);
    expect_at(single, name, {above.x(), above.y(), 0});
  }
}

TEST(Landmarks, OfAnUprightShirtAreSymmetricAndOnTheRightFace) {
  const muslin_tshirt_def def = default_tshirt();
  const Surface shirt = generate(def);
  for (const std::string part : {"cuff", "shoulder", "underarm", "hem"}) {
    const Vector left = at(shirt, part + "_left");
    EXPECT_GT(left.x(), 0.18) << part;
    expect_at(shirt, part + "_right", {-left.x(), left.y(), left.z()}, 0.001);
  }
  for (const char* name : {"cuff_left", "hem_center", "neck_front", "chest"}) {
    EXPECT_NEAR(at(shirt, name).y(), -0.032, 0.001) << name;
  }
  for (const char* name : {"hem_center_back", "neck_back"})
    EXPECT_NEAR(at(shirt, name).y(), 0.032, 0.001) << name;
  EXPECT_NEAR(at(shirt, "neck_front").z() - at(shirt, "hem_center").z(), def.body_length - def.neck_depth,
              0.003);
  EXPECT_EQ(pieces_at(shirt, "shoulder_left"), (std::vector<size_t>{0, 1, 3}));
  EXPECT_EQ(pieces_at(shirt, "underarm_right"), (std::vector<size_t>{0, 1, 2}));
  EXPECT_GT(at(shirt, "shoulder_left").z(), at(shirt, "underarm_left").z() + 0.1);
}

TEST(Landmarks, OnAStitchedSeamBelongToTheFront) {
  for (muslin_tshirt_def def : {default_tshirt(), child_tshirt()}) {
    const Surface shared = generate(def);
    def.seams = MUSLIN_SEAMS_STITCHED;
    const Surface stitched = generate(def);
    for (const auto& [name, vertex] : shared.landmarks) expect_at(stitched, name, shared.positions[vertex]);
    for (const char* name : {"shoulder_left", "underarm_right", "hem_left"}) {
      EXPECT_EQ(pieces_at(stitched, name), std::vector<size_t>{0}) << name;
    }
  }
}

}  // namespace
}  // namespace muslin::testing
