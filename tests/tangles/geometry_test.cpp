// The host's geometry library, against sampling and meshes whose answers are known.
#include <gtest/gtest.h>

#include <random>

#include "src/geometry/bvh.h"
#include "src/geometry/topology.h"

namespace muslin {
namespace {

TEST(Bvh, FindsTheClosestPointFromAnyGuess) {
  std::mt19937 engine(7);
  std::uniform_real_distribution<double> uniform(-1, 1);
  const auto random_point = [&] { return Vector3{uniform(engine), uniform(engine), uniform(engine)}; };
  Mesh soup;
  for (uint32_t t = 0; t < 60; ++t) {
    const Vector3 a = random_point(), b = a + 0.2 * random_point(), c = a + 0.2 * random_point();
    soup.positions.insert(soup.positions.end(), {a, b, t % 10 == 0 ? a : c});  // some have no area
    soup.triangles.push_back({3 * t, 3 * t + 1, 3 * t + 2});
  }
  constexpr int kSteps = 50;
  std::vector<Vector3> samples;
  for (const Triangle& triangle : soup.triangles) {
    const auto [a, b, c] = soup.corners(triangle);
    for (int i = 0; i <= kSteps; ++i) {
      for (int j = 0; i + j <= kSteps; ++j) samples.emplace_back(a + ((b - a) * i + (c - a) * j) / kSteps);
    }
  }
  const Bvh bvh(soup);
  for (uint32_t guess = 0; guess < 60; ++guess) {
    const Vector3 p = random_point();
    double sampled = kInfinity;
    for (const Vector3& sample : samples) sampled = std::min(sampled, (sample - p).norm());
    const MeshPoint found = closest_point(p, soup, bvh, guess);
    // A point of the mesh that is no further away than any sample.
    EXPECT_GE(found.weights.minCoeff(), 0);
    EXPECT_NEAR(found.weights.sum(), 1, 1e-12);
    EXPECT_LT((blend(soup.corners(soup.triangles[found.triangle]), found.weights) - p - found.offset).norm(),
              1e-12);
    EXPECT_LE(found.offset.norm(), sampled + 1e-12);
  }
}

/// A band of twelve quads with every third triangle flipped, whose ends are joined straight or with a twist.
Mesh band(bool twisted) {
  Mesh mesh{std::vector<Vector3>(24, Vector3::Zero()), {}, {}};
  for (uint32_t k = 0; k < 24; k += 2) {
    uint32_t low = (k + 2) % 24, high = low + 1;
    if (twisted && low == 0) std::swap(low, high);
    mesh.triangles.insert(mesh.triangles.end(), {{k, low, high}, {k, high, k + 1}});
  }
  for (size_t t = 1; t < mesh.triangles.size(); t += 3) std::swap(mesh.triangles[t][0], mesh.triangles[t][1]);
  return mesh;
}

TEST(Winding, AgreesEverywhereButAtOneEdgeOfAMoebiusStrip) {
  for (const bool twisted : {false, true}) {
    Mesh mesh = band(twisted);
    flip_triangles(mesh, find_miswound(mesh));
    int disagreements = 0;
    for_each_edge(mesh.triangles, [&](std::span<const HalfEdge> sides) {
      disagreements += sides.size() == 2 && sides[0].from == sides[1].from ? 1 : 0;
    });
    EXPECT_EQ(disagreements, twisted ? 1 : 0);
    EXPECT_EQ(find_openings(mesh).size(), twisted ? 1 : 2);
  }
}

}  // namespace
}  // namespace muslin
