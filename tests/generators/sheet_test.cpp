#include <gtest/gtest.h>

#include "tests/generators/surface.h"

namespace muslin::testing {
namespace {

muslin_sheet_def sheet(double width, double length, double cell) {
  muslin_sheet_def def = default_sheet();
  def.width = width;
  def.length = length;
  def.cell = cell;
  return def;
}

// The default, a fine one, strips one cell wide each way, a single cell, and sides that no cell divides.
std::vector<muslin_sheet_def> sheets() {
  return {default_sheet(),        sheet(1, 0.8, 0.01),  sheet(0.02, 0.5, 0.02),
          sheet(0.5, 0.02, 0.02), sheet(0.1, 0.1, 0.1), sheet(0.317, 0.123, 0.029)};
}

TEST(Sheet, IsOneConsistentlyWoundDisc) {
  for (const muslin_sheet_def& def : sheets()) {
    const Surface surface = generate(def);
    EXPECT_TRUE(is_consistently_wound(surface));
    EXPECT_EQ(euler_characteristic(surface), 1);
    EXPECT_EQ(boundary_loops(surface).size(), 1U);
  }
}

TEST(Sheet, CoversItsRectangleOnce) {
  for (const muslin_sheet_def& def : sheets()) {
    const Surface surface = generate(def);
    Eigen::AlignedBox3d box;
    for (const Vector& position : surface.positions) box.extend(position);
    // The tolerances are for coordinates rounded to float.
    EXPECT_LT(box.center().norm(), 1e-7);
    EXPECT_LT((box.sizes() - Vector(def.width, def.length, 0)).norm(), 1e-6);
    EXPECT_NEAR(pattern_area(surface) / (def.width * def.length), 1, 1e-6);
  }
}

TEST(Sheet, HasWeftAlongXAndWarpAlongY) {
  const muslin_sheet_def def = sheet(0.3, 0.2, 0.02);
  const Surface surface = generate(def);
  const Vector half(def.width / 2, def.length / 2, 0);
  for (size_t t = 0; t < surface.triangles.size(); ++t) {
    for (size_t k = 0; k < 3; ++k) {
      ASSERT_LT((posed_corners(surface, t)[k] + half - surface.pattern[t][k]).norm(), 1e-7);
    }
  }
}

TEST(Sheet, HasNoSlivers) {
  for (const muslin_sheet_def& def : sheets()) {
    const Quality q = quality(generate(def));
    EXPECT_GT(q.least_angle, 30);
    EXPECT_LT(q.greatest_angle, 110);
    EXPECT_GT(q.shortest_edge, 0.7 * def.cell);
    EXPECT_LT(q.longest_edge, 1.7 * def.cell);
  }
}

TEST(Sheet, IsEquilateralAwayFromItsEdges) {
  const Surface surface = generate(sheet(1, 1, 0.02));
  Surface inner{
      .positions = surface.positions, .triangles = {}, .pattern = {}, .stitches = {}, .landmarks = {}};
  for (size_t t = 0; t < surface.triangles.size(); ++t) {
    if (posed_corners(surface, t)[0].cwiseAbs().maxCoeff() > 0.4) continue;
    inner.triangles.push_back(surface.triangles[t]);
    inner.pattern.push_back(surface.pattern[t]);
  }
  ASSERT_GT(inner.triangles.size(), surface.triangles.size() / 2);
  EXPECT_GT(quality(inner).least_angle, 57);
}

}  // namespace
}  // namespace muslin::testing
