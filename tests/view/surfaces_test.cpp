// Loop subdivision and quilting.
#include <numbers>
#include <numeric>
#include <random>

#include "tests/view/runs.h"
#include "tools/common/gauge.h"
#include "tools/render/stage.h"
#include "tools/surfaces/marching_cubes.h"
#include "tools/surfaces/subdivision.h"

namespace muslin::tools {
namespace {

constexpr double kPi = std::numbers::pi;

/// A flat ring of vertices around vertex 0.
Mesh fan(uint32_t valence) {
  Mesh mesh{{Vector3::Zero()}, {}, {}};
  for (uint32_t k = 0; k < valence; ++k) {
    mesh.positions.emplace_back(std::cos(2 * kPi * k / valence), std::sin(2 * kPi * k / valence), 0);
    mesh.triangles.push_back({0, 1 + k, 1 + (k + 1) % valence});
  }
  return mesh;
}

/// A level square from the origin, which is its own pattern.
Skin square(double side, uint32_t cells) {
  Mesh mesh;
  for (uint32_t row = 0; row <= cells; ++row) {
    for (uint32_t column = 0; column <= cells; ++column) {
      const uint32_t here = row * (cells + 1) + column, above = here + cells + 1;
      mesh.positions.emplace_back(Vector3{1.0 * column, 1.0 * row, 0} * (side / cells));
      if (row == cells || column == cells) continue;
      mesh.triangles.push_back({here, here + 1, above + 1});
      mesh.triangles.push_back({here, above + 1, above});
    }
  }
  for (const Triangle& triangle : mesh.triangles) mesh.uv.push_back(mesh.corners(triangle));
  return {mesh, {}, {}};
}

/// What one vertex contributes to each vertex of the next level.
std::vector<double> weights_of(const Mesh& mesh, uint32_t vertex) {
  Skin skin{mesh, std::vector<double>(mesh.positions.size()), {}};
  skin.values[vertex] = 1;
  return subdivide(skin).values;
}

/// Whether each edge is run along once in each direction.
bool is_watertight(const std::vector<Triangle>& triangles) {
  std::vector<uint64_t> forwards, backwards;
  for (const Triangle& triangle : triangles) {
    for (size_t k = 0; k < 3; ++k) {
      forwards.push_back(uint64_t{triangle[k]} << 32 | triangle[(k + 1) % 3]);
      backwards.push_back(uint64_t{triangle[(k + 1) % 3]} << 32 | triangle[k]);
    }
  }
  std::sort(forwards.begin(), forwards.end());
  std::sort(backwards.begin(), backwards.end());
  return forwards == backwards && std::adjacent_find(forwards.begin(), forwards.end()) == forwards.end();
}

/// Also that it is one piece with so many handles.
void expect_closed(const Mesh& mesh, double expected_volume, int handles = 0) {
  EXPECT_TRUE(is_watertight(mesh.triangles));
  EXPECT_EQ(std::ssize(mesh.positions) - std::ssize(mesh.triangles) / 2, 2 - 2 * handles);
  double volume = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    volume += mesh.positions[a].dot(mesh.positions[b].cross(mesh.positions[c])) / 6;
  std::cout << "volume / expected: " << volume / expected_volume << '\n';
  EXPECT_NEAR(volume / expected_volume, 1, 0.05);
}

Skin tilted(Skin skin) {
  const Pose pose{{3.1, -0.7, 1.3}, rotation_about(direction_of({1, 2, 0.5}), 0.9)};
  for (Vector3& position : skin.mesh.positions) position = pose.to_world(position);
  return skin;
}

TEST(Subdivision, InnerVerticesFollowLoopsMask) {
  // Loop's weight of each neighbour, worked out by hand.
  const std::map<uint32_t, double> kBeta{
      {3, 3.0 / 16}, {4, 31.0 / 256}, {5, 0.0840932}, {6, 1.0 / 16}, {8, 0.0400678}};
  for (const auto& [valence, beta] : kBeta) {
    EXPECT_NEAR(weights_of(fan(valence), 0)[0], 1 - valence * beta, 1e-6) << valence;
    EXPECT_NEAR(weights_of(fan(valence), 2)[0], beta, 1e-7) << valence;
  }
}

TEST(Subdivision, EdgesAndRimsFollowTheirMasks) {
  const Mesh hexagon = fan(6);
  const std::vector<Triangle> fine = subdivide({hexagon, {}, {}}).mesh.triangles;
  ASSERT_EQ(fine.size(), 24);
  const auto expect_mask = [&](uint32_t of, const std::array<double, 7>& eighths) {
    for (uint32_t vertex = 0; vertex < 7; ++vertex)
      EXPECT_DOUBLE_EQ(8 * weights_of(hexagon, vertex)[of], eighths[vertex]) << of << " from " << vertex;
  };
  expect_mask(fine[3][0], {3, 3, 1, 0, 0, 0, 1});  // on the spoke from 0 to 1
  expect_mask(fine[3][1], {0, 4, 4, 0, 0, 0, 0});  // on the rim from 1 to 2
  expect_mask(2, {0, 1, 6, 1, 0, 0, 0});
}

TEST(Subdivision, ASheetKeepsItsCornersItsAreaAndAStraightPattern) {
  Skin sheet = square(1, 4);
  sheet.mesh.positions[12] += Vector3{0.08, -0.05, 0};
  for (size_t t = 0; t < sheet.mesh.uv.size(); ++t)
    sheet.mesh.uv[t] = sheet.mesh.corners(sheet.mesh.triangles[t]);
  const Mesh fine = subdivide(subdivide(sheet)).mesh;
  for (const uint32_t corner : {0, 4, 20, 24})
    EXPECT_EQ((fine.positions[corner] - sheet.mesh.positions[corner]).norm(), 0);
  double total = 0;
  for (size_t t = 0; t < fine.triangles.size(); ++t) {
    total += area_normal(fine.corners(fine.triangles[t])).z() / 2;
    for (size_t k = 0; k < 3; ++k)
      ASSERT_LT((fine.uv[t][k] - fine.positions[fine.triangles[t][k]]).norm(), 1e-12);
  }
  EXPECT_NEAR(total, 1, 1e-12);
}

Gauge gauge_of(const std::vector<Skin>& skins) {
  Mesh all;
  for (const Skin& skin : skins) append_mesh(all, skin.mesh);
  return {to_arrays(all, {}, "").cloth_def(), ""};
}

std::vector<Skin> subdivided_freely(std::vector<Skin> skins) {
  for (Skin& skin : skins) skin = subdivide(subdivide(skin));
  return skins;
}

TEST_F(Runs, SubdividedClothStaysOutOfABallAndAWire) {
  const Play play(load(R"({"duration": 0.3, "fps": 10,
      "cloths": [{"mesh": {"generator": "sheet", "width": 0.4, "length": 0.3, "cell": 0.03}, "position": [0, 0, 0.055]}],
      "bodies": [{"shapes": [{"type": "sphere", "center": [-0.08, 0, 0], "radius": 0.05},
                             {"type": "capsule", "a": [0, 0.01, 0.04], "b": [0.3, 0, 0.04], "radius": 0.003}]}]})"));
  const ContentsView contents(play.scene);
  const Stage stage(contents);
  const Gauge free = gauge_of(subdivided_freely(stage.cloths(FrameView(play.frames.back()), {})));
  const Gauge held_back = gauge_of(stage.cloths(FrameView(play.frames.back()), {2, {}}));
  for (const Shape& shape : play.scene.bodies[0].shapes) {
    EXPECT_GT(free.clearance(shape.def, {}, "").crossing_count, 0);
    EXPECT_EQ(held_back.clearance(shape.def, {}, "").crossing_count, 0);
  }
}

TEST(Subdivision, ACoarseFoldStaysAboveAFineOne) {
  std::vector<Skin> tents{square(0.2, 4), square(0.2, 20)};
  for (Vector3& p : tents[0].mesh.positions) p.z() = 0.002 - std::abs(p.x() - 0.1);
  for (Vector3& p : tents[1].mesh.positions) p.z() = -std::abs(p.x() - 0.1);
  std::vector<uint32_t> kin(5 * 5 + 21 * 21);
  std::iota(kin.begin(), kin.end(), 0);
  EXPECT_GT(gauge_of(subdivided_freely(tents)).crossings().size(), 0);
  EXPECT_EQ(gauge_of(apply_finish(tents, kin, {}, {2, {}})).crossings().size(), 0);
}

TEST(MarchingCubes, NoiseGivesAWatertightSurface) {
  // 16^3 cubes meet each of the 256 cases about 16 times.
  std::mt19937 random(1);
  std::vector<GridPoint> inside;
  for (GridPoint i = 0; i < GridPoint{17} * 17 * 17; ++i) {
    if (random() % 2 == 0)
      inside.push_back((1 + i % 17) * kGridSteps[0] + (1 + i / 17 % 17) * kGridSteps[1] +
                       (1 + i / 289) * kGridSteps[2]);
  }
  const Isosurface surface = march_cubes(inside);
  EXPECT_GT(surface.triangles.size(), inside.size());
  EXPECT_TRUE(is_watertight(surface.triangles));
}

TEST(Quilt, HasTheVolumeOfAPaddedSquare) {
  // Steiner's formula: a slab, half cylinders along the rim, and a ball from the four corners.
  constexpr double kSide = 0.3, kRadius = 0.01;
  const double volume =
      2 * kRadius * kSide * kSide + 2 * kSide * kPi * kRadius * kRadius + 4 * kPi / 3 * std::pow(kRadius, 3);
  expect_closed(pad(square(kSide, 5), {2 * kRadius}).mesh, volume);
  expect_closed(pad(tilted(square(kSide, 5)), {2 * kRadius}).mesh, volume);
}

TEST(Quilt, IsThinAlongItsStitches) {
  constexpr double kSide = 0.3, kThickness = 0.02;
  // The mean over x of 1.3 sin^2 x / (sin^2 x + 0.3), the profile that the manual gives.
  const double fullness = 1.3 * (1 - std::sqrt(0.3 / 1.3));
  const double rim = 2 * kSide * kPi * std::pow(0.15 * kThickness, 2);
  const Quilt quilt{kThickness, Quilt::Stitching::kSquares, 0.1};
  const double volume = kSide * kSide * kThickness * (0.3 + 0.7 * fullness * fullness) + rim;
  expect_closed(pad(tilted(square(kSide, 5)), quilt).mesh, volume);

  const Mesh level = pad(square(kSide, 5), quilt).mesh;
  expect_closed(level, volume);
  const auto height_near = [&](const Vector3& place) {
    double height = 0;
    for (const Vector3& p : level.positions)
      height = std::hypot(p.x() - place.x(), p.y() - place.y()) < 0.004 ? std::max(height, p.z()) : height;
    return height;
  };
  EXPECT_NEAR(2 * height_near({0.15, 0.15, 0}), kThickness, 0.03 * kThickness);
  EXPECT_NEAR(2 * height_near({0.1, 0.1, 0}), 0.3 * kThickness, 0.03 * kThickness);
}

TEST(Quilt, CombinesWithSubdivision) {
  // A tube of 12 flat sides. Subdivision draws its rims in to the B-spline, of radius (2 + cos 30°) / 3.
  constexpr uint32_t kAround = 12, kRings = 7;
  constexpr double kRadius = 0.06, kLength = 0.18, kThickness = 0.015;
  Skin tube;
  for (uint32_t i = 0; i < kAround * kRings; ++i) {
    const uint32_t ring = i / kAround, next = ring * kAround + (i + 1) % kAround;
    const double angle = 2 * kPi * i / kAround;
    tube.mesh.positions.emplace_back(kRadius * std::cos(angle), kRadius * std::sin(angle),
                                     kLength * ring / (kRings - 1));
    if (ring + 1 == kRings) continue;
    tube.mesh.triangles.push_back({i, next, next + kAround});
    tube.mesh.triangles.push_back({i, next + kAround, i + kAround});
  }
  std::vector<uint32_t> kin(tube.mesh.positions.size());
  std::iota(kin.begin(), kin.end(), 0);
  const Mesh mesh = apply_finish({tube}, kin, {}, {3, Quilt{kThickness}})[0].mesh;
  const double radius = kRadius * (2 + std::cos(kPi / 6)) / 3;
  expect_closed(mesh, 2 * kPi * radius * (kLength * kThickness + kPi * kThickness * kThickness / 4), 1);
  // The flat sides would stray from that circle by 2.7 mm.
  for (const Vector3& p : mesh.positions) {
    if (std::abs(p.z() - kLength / 2) > 0.03) continue;
    ASSERT_NEAR(std::abs(std::hypot(p.x(), p.y()) - radius), kThickness / 2, 4e-4);
  }
}

TEST(Quilt, RefusesWhatItCannotMake) {
  EXPECT_TRUE(mentions(refusal([] { pad(square(1, 2), {1e-3}); }), {"million triangles", "thicker"}));
  EXPECT_TRUE(mentions(refusal([] {
                         pad({fan(6), {}, {}}, {0.3, Quilt::Stitching::kSquares, 1});
                       }),
                       {"pattern"}));
}

}  // namespace
}  // namespace muslin::tools
