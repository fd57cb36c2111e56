#include <gtest/gtest.h>

#include <random>

#include "tests/tangles/brute_force.h"
#include "tests/tangles/scenes.h"

namespace muslin::test {
namespace {

TangleScene crossed_sheets() {
  TangleScene scene;
  add_level_sheet(scene, 3, 8, 0);
  add_turned_sheet(scene, 5, 8, [](double u, double) { return u + 0.0031; });
  return scene;
}

TEST(FindCrossings, AgreesWithBruteForceOnCrumpledClothAmongLooseTriangles) {
  std::mt19937 random(1);
  const auto noise = [&](double size) {
    std::uniform_real_distribution<double> within(-size, size);
    return Vector3{within(random), within(random), within(random)};
  };
  for (int trial = 0; trial < 10; ++trial) {
    TangleScene scene;
    add_sheet(scene, 0, 10,
              [&](double u, double v) -> Vector3 { return Vector3(u, v, 0) + noise(1.5 * kEdge); });
    for (const double size : {0.02, 0.05, 0.05, 10.0}) {
      const Vector3 a = noise(size), b = noise(size);
      add_rigid_triangle(scene, 1, {a, b, noise(0.02) - a - b});
    }
    const Crossings found = find_crossings(scene);
    EXPECT_FALSE(found.of_cloth.empty() || found.with_bodies.empty());
    EXPECT_EQ(std::ssize(found.of_cloth), cloth_piercings(scene));
    EXPECT_EQ(std::ssize(found.with_bodies), rigid_piercings(scene));
  }
}

TEST(FindCrossings, GivesThePlaceAndTheOwners) {
  const Crossings found = find_crossings(crossed_sheets());
  ASSERT_FALSE(found.of_cloth.empty());
  for (const Crossing& crossing : found.of_cloth) {
    EXPECT_NEAR(crossing.place.z(), 0, 1e-15);  // on the level sheet, but for rounding
    EXPECT_EQ(std::min(crossing.cloth_owner, crossing.other_owner), 3);
    EXPECT_EQ(std::max(crossing.cloth_owner, crossing.other_owner), 5);
  }
}

TEST(FindCrossings, SkipsOwnersThatIgnoreEachOther) {
  TangleScene scene = crossed_sheets();
  add_box(scene, 7, Vector3::Constant(-0.013), Vector3::Constant(0.017));
  scene.rounds.push_back({Vector3::Zero(), Vector3::Zero(), 0.02, 7});
  scene.half_spaces.push_back({Vector3::Zero(), Vector3::UnitX(), 7});
  scene.ignores = [](int, int other) { return other == 7; };
  EXPECT_TRUE(find_crossings(scene).with_bodies.empty());
  EXPECT_FALSE(find_crossings(scene).of_cloth.empty());
  scene.ignores = [](int, int other) { return other != 7; };
  EXPECT_FALSE(find_crossings(scene).with_bodies.empty());
  EXPECT_TRUE(find_crossings(scene).of_cloth.empty());
}

TEST(FindCrossings, TreatsStitchedPointsAsOne) {
  TangleScene scene = crossed_sheets();
  const int unstitched = cloth_piercings(scene);
  for (int i = 0; i < 81; ++i) scene.seam_key[81 + i] = i;
  EXPECT_LT(cloth_piercings(scene), unstitched);
  EXPECT_EQ(std::ssize(find_crossings(scene).of_cloth), cloth_piercings(scene));
}

TEST(FindCrossings, TouchingAndCoplanarOverlapDoNotCount) {
  TangleScene scene;
  add_level_sheet(scene, 0, 8, 0);
  add_turned_sheet(scene, 1, 8, [](double, double) { return 0; });
  add_turned_sheet(scene, 2, 6, [](double u, double) { return std::abs(u); });
  add_box(scene, 3, Vector3::Constant(-1), {1, 1, 0});
  scene.half_spaces.push_back({Vector3::Zero(), Vector3::UnitZ(), 4});
  const Quaternion tilt = Quaternion(0.9, 0.2, 0.3, 0.1).normalized();  // brings in rounding
  for (Vector3& p : scene.points) p = tilt * p;
  scene.half_spaces[0].normal = tilt * Vector3::UnitZ();
  EXPECT_TRUE(find_crossings(scene).of_cloth.empty());
  EXPECT_TRUE(find_crossings(scene).with_bodies.empty());
}

TEST(FindCrossings, FindsRoundsThatReachOnlyTheMiddleOfATriangle) {
  const Vector3 middle(0.003, -0.003, 0), up(0, 0, 0.001);
  const auto count = [](const TangleScene::Round& round) {
    TangleScene scene;
    add_level_sheet(scene, 0, 1, 0);
    scene.rounds.push_back(round);
    return find_crossings(scene).with_bodies.size();
  };
  EXPECT_EQ(count({middle + up, middle + up, 0.0011, 1}), 1U);
  EXPECT_EQ(count({middle + up, middle + up, 0.0009, 1}), 0U);
  EXPECT_EQ(count({middle - 50 * up, middle + 50 * up, 0.0001, 1}), 1U);
}

TEST(FindCrossings, CountsTheVerticesBehindAHalfSpace) {
  TangleScene scene;
  add_level_sheet(scene, 0, 4, 0);
  scene.half_spaces.push_back({Vector3::Zero(), Vector3::UnitX(), 1});
  EXPECT_EQ(find_crossings(scene).with_bodies.size(), 2U * 5);
}

TEST(FindCrossings, FindsClothWhollyInsideClosedSurfacesOnly) {
  for (const bool welded : {true, false}) {
    TangleScene scene;
    add_level_sheet(scene, 0, 4, 0);  // its middle row is in line with the diagonals of two faces
    add_box(scene, 1, Vector3::Constant(-1), Vector3::Constant(1), welded);
    EXPECT_EQ(find_crossings(scene).with_bodies.size(), 25U);
    scene.rigid.pop_back();
    EXPECT_EQ(find_crossings(scene).with_bodies.size(), 0U);
  }
}

TEST(FindCrossings, OverlappingSolidsOfOneOwnerDoNotCancel) {
  TangleScene scene;
  add_level_sheet(scene, 0, 4, 0);
  add_box(scene, 1, Vector3::Constant(-1), Vector3::Constant(2));
  add_box(scene, 1, Vector3::Constant(-2), Vector3::Constant(1));
  EXPECT_EQ(find_crossings(scene).with_bodies.size(), 2U * 25);
}

TEST(FindCrossings, AnEmptySceneHasNone) {
  const Crossings found = find_crossings({});
  EXPECT_TRUE(found.of_cloth.empty() && found.with_bodies.empty());
}

}  // namespace
}  // namespace muslin::test
