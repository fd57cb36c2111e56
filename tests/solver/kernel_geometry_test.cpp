// The kernels' trigonometry against the C library's, and their closest points against plain search.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "kernels/collision/ccd.h"
#include "kernels/math/angles.h"
#include "tests/solver/support/kernel_values.h"

namespace muslin::test {
namespace {

TEST(Angles, Atan2IsAsCloseAsItClaimsAllAroundTheCircle) {
  for (int i = -9999; i <= 9999; ++i) {
    const double radius = std::pow(10, i % 13);
    const auto x = static_cast<float>(radius * std::cos(i * kPi / 10000));
    const auto y = static_cast<float>(radius * std::sin(i * kPi / 10000));
    ASSERT_NEAR(scalar::atan2(y, x), std::atan2(double{y}, double{x}), 4e-7) << y << " / " << x;
  }
  for (const float small : {1e-2F, -1e-5F, 1e-12F}) {
    EXPECT_FLOAT_EQ(scalar::atan2(small, 1.0F), std::atan(small));
  }
  EXPECT_EQ(scalar::atan2(0.0F, 0.0F), 0);
}

TEST(Angles, RotationsAgreeWithRodriguesUpToAHalfTurn) {
  Random random;
  for (int i = 0; i <= 200; ++i) {
    const Vector axis = random.direction();
    const Vector point = random.direction();
    const auto half = static_cast<float>(kPi / 2 * i / 200);
    const Vector expected = turn(point, axis, 2 * half);
    // A dozen roundings of values up to 2.
    EXPECT_LT(
        distance(plain(scalar::rotate(scalar::rotation_about(lane<float>(axis), half), lane<float>(point))),
                 expected),
        1e-6);
    const auto vector = lane<float>(axis * std::sin(half));
    EXPECT_LT(distance(plain(scalar::rotate({vector, std::cos(half)}, lane<float>(point))), expected), 1e-6);
  }
}

/// A point and a triangle, or two edges.
using Nodes = std::array<Vector, 4>;

/// The least value on [0, 1] of a convex function, by ternary search.
template <class Function>
double least_of(const Function& f) {
  double low = 0;
  double high = 1;
  while (high - low > 1e-9) {
    const double third = (high - low) / 3;
    if (f(low + third) < f(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  return f(low);
}

double searched_distance(const Nodes& x, PairKind kind) {
  const auto mix = [](Vector a, Vector b, double fraction) { return a + (b - a) * fraction; };
  return least_of([&](double s) {
    const bool edges = kind == kEdgeEdge;
    const Vector point = edges ? mix(x[0], x[1], s) : x[0];
    const Vector from = edges ? x[2] : mix(x[1], x[2], s);
    const Vector to = edges ? x[3] : mix(x[1], x[3], s);
    return least_of([&](double t) { return distance(point, mix(from, to, t)); });
  });
}

template <class Real>
scalar::Quad<Real> quad(const Nodes& x) {
  return {{lane<Real>(x[0]), lane<Real>(x[1]), lane<Real>(x[2]), lane<Real>(x[3])}};
}

template <class Real>
scalar::Closest<Real> closest(const Nodes& x, PairKind kind, Real depth = 0) {
  return scalar::closest(quad<Real>(x), static_cast<Real>(kind), depth);
}

/// The weights must name a point on each side, and those must be the right distance apart along the normal.
template <class Real>
void expect_closest_in(const Nodes& x, PairKind kind, double expected, double tolerance) {
  const scalar::Closest<Real> found = closest<Real>(x, kind);
  const std::array<double, 4> w = {found.weights.xyz.x, found.weights.xyz.y, found.weights.xyz.z,
                                   found.weights.w};
  const size_t on_first = kind == kEdgeEdge ? 2 : 1;
  Vector apart;
  Vector sums;
  for (size_t k = 0; k < 4; ++k) {
    EXPECT_GT(k < on_first ? w[k] : -w[k], -1e-5);
    sums = sums + (k < on_first ? kX : kY) * w[k];
    apart = apart + x[k] * w[k];
  }
  EXPECT_LT(distance(sums, kX - kY), 1e-6);
  EXPECT_NEAR(found.distance, expected, tolerance);
  EXPECT_LT(distance(apart, plain(found.normal) * found.distance), tolerance);
}

/// For pairs a few centimetres across. In float, 1e-6 m is a thousandth of a fabric's thickness.
void expect_closest(Nodes x, PairKind kind, Random& random) {
  const Vector axis = random.direction();
  for (Vector& node : x) node = turn(node, axis, 1);
  const double expected = searched_distance(x, kind);
  expect_closest_in<double>(x, kind, expected, 1e-9);
  expect_closest_in<float>(x, kind, expected, 1e-6);
}

Nodes random_nodes(Random& random, double reach) {
  return {random.within(reach), random.within(reach), random.within(reach), random.within(reach)};
}

TEST(Closest, AgreesWithSearchInGeneralPosition) {
  Random random;
  for (int trial = 0; trial < 300; ++trial) {
    expect_closest(random_nodes(random, 0.02), kPointTriangle, random);
    expect_closest(random_nodes(random, 0.02), kEdgeEdge, random);
  }
}

/// Points about 1 mm above triangles that are 2 to 4 cm long.
void expect_closest_over_obtuse_triangles(double height) {
  SCOPED_TRACE(::testing::Message() << "height " << height);
  Random random;
  for (int trial = 0; trial < 300; ++trial) {
    const Vector point{random.between(-0.01, 0.05), random.between(-2, 2) * height, 0.001};
    const Vector tip{random.between(0.01, 0.04), height, 0};
    expect_closest({point, {}, kX * 0.02, tip}, kPointTriangle, random);
  }
}

TEST(Closest, CopesWithObtuseAndThinTriangles) {
  for (const double height : {3e-3, 1e-4}) expect_closest_over_obtuse_triangles(height);
}

TEST(Closest, CopesWithCollapsedTriangles) {
  for (const double height : {1e-6, 0.0}) expect_closest_over_obtuse_triangles(height);
}

TEST(Closest, CopesWithParallelAndNearlyParallelEdges) {
  Random random;
  for (const double angle : {1e-2, 1e-4, 1e-6, 0.0}) {
    SCOPED_TRACE(angle);
    for (int trial = 0; trial < 100; ++trial) {
      const Vector start{random.between(-0.03, 0.03), -0.01 * angle, 0.001};
      const Vector along = turn(kX * 0.02, random.direction(), angle);
      expect_closest({start, start + along, {}, kX * 0.02}, kEdgeEdge, random);
    }
  }
}

TEST(Closest, SolidsHaveASign) {
  const auto below = [](double x, PairKind kind, double depth) {
    return closest<double>({{{x, 0.2, -0.1}, {}, kX, kY}}, kind, depth);
  };
  EXPECT_DOUBLE_EQ(below(0.2, kPointTriangle, 0.5).distance, -0.1);
  EXPECT_EQ(plain(below(0.2, kPointTriangle, 0.5).normal), kZ);
  EXPECT_DOUBLE_EQ(below(0.2, kPointTriangle, 0.05).distance, 0.1);
  EXPECT_DOUBLE_EQ(below(50, kPointPlane, 0).distance, -0.1);
}

/// The tests above vouch for `closest`.
double least_sampled_distance(const Nodes& start, const Nodes& moves, PairKind kind) {
  constexpr int kSamples = 1000;
  double least = HUGE_VAL;
  for (int i = 0; i <= kSamples; ++i) {
    Nodes now = start;
    for (size_t k = 0; k < 4; ++k) now[k] = start[k] + moves[k] * (static_cast<double>(i) / kSamples);
    least = std::min(least, closest<double>(now, kind).distance);
  }
  return least;
}

constexpr float kMinDistance = 1e-3F;

bool too_close(const Nodes& start, const Nodes& moves, PairKind kind) {
  return scalar::ccd(quad<float>(start), quad<float>(moves), static_cast<float>(kind), 0, kMinDistance,
                     kMinDistance / 4)
      .too_close;
}

TEST(Ccd, MissesNoCloseCallAndRaisesNoAlarmAtADistance) {
  Random random;
  for (const PairKind kind : {kPointTriangle, kEdgeEdge, kPointPlane}) {
    int close_calls = 0;
    for (int trial = 0; trial < 500; ++trial) {
      const Nodes start = random_nodes(random, 0.02);
      Nodes moves = random_nodes(random, 0.02);
      if (kind == kPointPlane) moves = {moves[0], moves[1], moves[1], moves[1]};
      if (closest<double>(start, kind).distance < 2 * kMinDistance) continue;
      const double least = least_sampled_distance(start, moves, kind);
      if (least > 0.999 * kMinDistance && least < 2 * kMinDistance) continue;  // either answer will do
      close_calls += least < kMinDistance ? 1 : 0;
      EXPECT_EQ(too_close(start, moves, kind), least < kMinDistance)
          << "trial " << trial << ", least " << least;
    }
    EXPECT_GT(close_calls, 10);
  }
}

TEST(Ccd, CommonMotionAndSlidingAreFree) {
  const Nodes start = {{{0.1, 0.1, 1.1 * kMinDistance}, {}, kX, kY}};
  const Vector fall = kZ * -1;
  EXPECT_FALSE(too_close(start, {fall + kX * 0.5, fall, fall, fall}, kPointTriangle));
}

}  // namespace
}  // namespace muslin::test
