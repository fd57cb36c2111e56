#include <gtest/gtest.h>

#include <random>

#include "tests/tangles/brute_force.h"
#include "tests/tangles/scenes.h"

namespace muslin::test {
namespace {

/// Untangles a scene, and checks the promises that hold whatever the scene is.
TangleScene untangled(const TangleScene& before) {
  TangleScene after = before;
  untangle(after);
  EXPECT_LE(cloth_piercings(after), cloth_piercings(before));
  EXPECT_LE(find_crossings(after).with_bodies.size(), find_crossings(before).with_bodies.size());
  for (std::size_t i = 0; i < before.points.size(); ++i) {
    EXPECT_TRUE(before.movable[i] || after.points[i] == before.points[i]) << "point " << i;
  }
  for (const auto& t : before.cloth) {
    const auto side = [&](const TangleScene& scene, int k) -> Vector3 {
      return scene.points[t.points[(k + 1) % 3]] - scene.points[t.points[k]];
    };
    for (int k = 0; k < 3; ++k) EXPECT_NEAR(side(after, k).norm() / side(before, k).norm(), 1, 0.36);
    EXPECT_GT(side(after, 0).cross(side(after, 1)).norm(), side(before, 0).cross(side(before, 1)).norm() / 3);
  }
  return after;
}

double longest_move(const TangleScene& before, const TangleScene& after) {
  double longest = 0;
  for (std::size_t i = 0; i < before.points.size(); ++i) {
    longest = std::max(longest, (after.points[i] - before.points[i]).norm());
  }
  return longest;
}

double lowest(const TangleScene& scene) {
  return least_on_cloth(scene, [](const Vector3& p) { return p.z(); });
}

/// A sheet of 15 by 15 points, and one 3 mm above it with a dent that goes through it by `depth`.
TangleScene poke(double depth) {
  TangleScene scene;
  add_level_sheet(scene, 0, 14, 0);
  add_turned_sheet(scene, 1, 12,
                   [&](double u, double v) { return 0.003 - (0.003 + depth) * hill(u, v, 0.02); });
  return scene;
}

TEST(Untangle, UndoesAPokeWithLittleMotionAndLeavesAGap) {
  for (const double depth : {0.0001, 0.002, 0.008}) {
    SCOPED_TRACE(depth);
    const TangleScene before = poke(depth), after = untangled(before);
    EXPECT_GT(cloth_piercings(before), 0);
    EXPECT_EQ(cloth_piercings(after), 0);
    EXPECT_GT(least_height_over(after, 1, 0), kThickness / 2);
    EXPECT_LT(longest_move(before, after), depth + 2 * kThickness);
    EXPECT_EQ(after.points.front(), before.points.front());  // a far corner
    EXPECT_EQ(untangled(before).points, after.points);
  }
}

TEST(Untangle, MovesOnlyTheFreeLayerWhenTheOtherIsPinned) {
  TangleScene scene = poke(0.002);
  std::fill_n(scene.movable.begin(), 15 * 15, false);
  EXPECT_GT(lowest(untangled(scene)), -1e-15);
  EXPECT_GT(least_height_over(untangled(scene), 1, 0), kThickness / 2);
  scene.movable.assign(scene.points.size(), false);
  EXPECT_EQ(untangled(scene).points, scene.points);
}

TEST(Untangle, UndoesAPokeThroughTwoLayersOverAFloor) {
  TangleScene scene = poke(0.003);
  add_sheet(scene, 2, 14, [](double u, double v) { return Vector3(u + 0.0043, v + 0.0017, -0.0012); });
  scene.half_spaces.push_back({{0, 0, -0.002}, Vector3::UnitZ(), 3});
  const TangleScene after = untangled(scene);
  EXPECT_GT(least_height_over(after, 1, 0), kThickness / 3);
  EXPECT_GT(least_height_over(after, 0, 2), kThickness / 3);
  EXPECT_GT(lowest(after), -0.002 + kThickness / 4);
}

TEST(Untangle, UndoesAFoldThatPassesThroughItself) {
  TangleScene scene;
  add_sheet(scene, 0, 20, [](double u, double v) {
    const double top = 0.004 - 0.006 * hill(u - 0.05, v, 0.025);
    return u > 0 ? Vector3(u, v + 0.13 * u, top) : Vector3(-0.93 * u, v, 0);
  });
  EXPECT_GT(cloth_piercings(scene), 0);
  EXPECT_EQ(cloth_piercings(untangled(scene)), 0);
}

TEST(Untangle, LeavesSheetsThatCrossLikeAnXExactlyAsTheyWere) {
  for (const int cells : {8, 12, 20}) {
    TangleScene scene;
    add_level_sheet(scene, 0, cells, 0);
    add_sheet(scene, 1, cells,
              [](double u, double v) { return Vector3(0.6 * u + 0.0013, v + 0.0029, 0.8 * u + 0.0031); });
    EXPECT_GT(cloth_piercings(scene), 0);
    EXPECT_EQ(longest_move(scene, untangled(scene)), 0) << cells << " cells";
  }
}

TEST(Untangle, UndoesOneTangleAndLeavesAnotherInTheSameSheet) {
  TangleScene scene;
  add_level_sheet(scene, 0, 20, 0);
  add_sheet(scene, 1, 14, [](double u, double v) { return Vector3(0.0733, v + 0.0029, u + 0.0031); });
  const TangleScene crossed = scene;
  add_turned_sheet(scene, 2, 6, [](double u, double v) { return 0.003 - 0.005 * hill(u, v, 0.015); });
  EXPECT_GT(cloth_piercings(scene), cloth_piercings(crossed));
  const TangleScene after = untangled(scene);
  EXPECT_EQ(cloth_piercings(after), cloth_piercings(crossed));
  for (std::size_t i = 0; i < crossed.points.size(); ++i) {
    EXPECT_TRUE(crossed.points[i].x() < 0.06 || after.points[i] == crossed.points[i]) << "point " << i;
  }
}

TEST(Untangle, KeepsTheBitsOfAClearSceneHoweverTight) {
  TangleScene scene = poke(-0.00001);
  scene.half_spaces.push_back({{0, 0, -0.00001}, Vector3::UnitZ(), 2});
  EXPECT_EQ(untangled(scene).points, scene.points);
}

/// A body whose top is the plane z = 0: a half-space, a box, a box of loose faces or an open surface.
void add_ground(TangleScene& scene, int kind) {
  if (kind == 0) scene.half_spaces.push_back({Vector3::Zero(), Vector3::UnitZ(), 9});
  if (kind == 1 || kind == 2) add_box(scene, 9, Vector3::Constant(-1), {1, 1, 0}, kind == 1);
  if (kind == 3) add_rigid_triangle(scene, 9, {Vector3(-9, -9, 0), Vector3(0, 9, 0), Vector3(9, -9, 0)});
}

TEST(Untangle, LiftsClothThatLiesExactlyOnABodyOrDipsIntoIt) {
  for (int kind = 0; kind < 4; ++kind) {
    for (const double depth : {0.0, 0.003}) {
      SCOPED_TRACE(testing::Message() << "kind " << kind << ", depth " << depth);
      TangleScene scene;
      add_turned_sheet(scene, 0, 10, [&](double u, double v) { return depth * (1 - 2 * hill(u, v, 0.025)); });
      add_ground(scene, kind);
      const TangleScene after = untangled(scene);
      EXPECT_GT(lowest(after), kThickness / 4);
      EXPECT_LT(longest_move(scene, after), depth + kThickness);
    }
  }
}

TEST(Untangle, LiftsSunkenLayersInTheirOrder) {
  for (int kind = 0; kind < 3; ++kind) {
    TangleScene scene;
    add_level_sheet(scene, 0, 10, -0.003);
    add_turned_sheet(scene, 1, 8, [](double, double) { return -0.002; });
    add_ground(scene, kind);
    const TangleScene after = untangled(scene);
    EXPECT_GT(lowest(after), kThickness / 4) << "kind " << kind;
    EXPECT_GT(least_height_over(after, 1, 0), kThickness / 2) << "kind " << kind;
  }
}

TEST(Untangle, LeavesClothThatIsDeepInABody) {
  for (int kind = 0; kind < 3; ++kind) {
    TangleScene scene;
    add_turned_sheet(scene, 0, 14, [](double u, double) { return u; });
    add_ground(scene, kind);
    EXPECT_EQ(longest_move(scene, untangled(scene)), 0) << "kind " << kind;
  }
}

TEST(Untangle, LiftsClothOffSpheresAndWires) {
  for (const double radius : {0.002, 0.05}) {
    for (const double half_length : {0.0, 0.1}) {
      TangleScene scene;
      add_turned_sheet(scene, 0, 10, [&](double, double) { return radius - 0.0015; });
      scene.rounds.push_back({{-half_length, 0, 0}, {half_length, 0, 0}, radius, 1});
      const TangleScene after = untangled(scene);
      const auto distance = [&](const Vector3& p) {
        return (p - Vector3(std::clamp(p.x(), -half_length, half_length), 0, 0)).norm() - radius;
      };
      EXPECT_GT(least_on_cloth(after, distance), kThickness / 4) << radius << " " << half_length;
      EXPECT_LT(longest_move(scene, after), 0.0015 + 2 * kThickness) << radius << " " << half_length;
    }
  }
}

TEST(Untangle, LiftsClothOffACornerBetweenItsVertices) {
  TangleScene scene;
  add_box(scene, 1, Vector3::Constant(-0.1), Vector3::Zero());
  const Quaternion corner_up = Quaternion::FromTwoVectors(Vector3::Ones(), Vector3::UnitZ());
  for (Vector3& p : scene.points) p = corner_up * p;
  add_turned_sheet(scene, 0, 10, [](double, double) { return -0.001; });
  EXPECT_GT(rigid_piercings(scene), 0);
  const TangleScene after = untangled(scene);
  EXPECT_EQ(rigid_piercings(after), 0);
  const auto distance = [&](const Vector3& p) { return (corner_up.conjugate() * p).cwiseMax(0).norm(); };
  EXPECT_GT(least_on_cloth(after, distance), kThickness / 4);
}

TEST(Untangle, KeepsItsPromisesOnRoughStacksAndUndoesMostOfTheirCrossings) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> noise(-1, 1);
  int at_first = 0, at_last = 0;
  for (int trial = 0; trial < 4; ++trial) {
    TangleScene scene;
    for (int layer = 0; layer < 3; ++layer) {
      const double roughness = 0.0015 + 0.0007 * trial;
      add_sheet(scene, layer, 8, [&](double u, double v) {
        return Vector3{u + 0.002 * noise(random), v + 0.002 * noise(random),
                       0.002 * layer + roughness * noise(random)};
      });
    }
    scene.movable[random() % scene.points.size()] = false;
    scene.rounds.push_back({{0, 0, -0.03}, {0, 0, -0.03}, 0.03, 3});
    const TangleScene after = untangled(scene);
    EXPECT_LT(longest_move(scene, after), 3 * kEdge);  // two edges; diagonals and noise make them longer
    at_first += cloth_piercings(scene);
    at_last += cloth_piercings(after);
  }
  EXPECT_LT(at_last, at_first / 10);
}

}  // namespace
}  // namespace muslin::test
