// The arithmetic of `muslin fabric`, against results found in other ways.
#include <gtest/gtest.h>

#include "tests/fabric/presets.h"
#include "tools/fabric/elastica.h"
#include "tools/fabric/measurements.h"
#include "tools/fabric/quantity.h"

namespace muslin::tools {
namespace {

/// The chord angle of a chain of rigid links with springs at their joints, relaxed into balance.
double chain_chord_angle(double load) {
  constexpr int kLinks = 400;
  constexpr double kLink = 1.0 / kLinks;
  std::vector<double> slopes(kLinks);
  for (int pass = 0; pass < 300; ++pass) {
    std::vector<double> moments(kLinks + 1);
    for (int i = kLinks - 1; i >= 0; --i) {
      moments[i] = moments[i + 1] + load * (kLinks - i - 0.5) * kLink * kLink * std::cos(slopes[i]);
    }
    double slope = -moments[0] * kLink / 2;  // the joint at the clamp stands for half a link
    for (int i = 0; i < kLinks; ++i) {
      slope += moments[i] * kLink;
      slopes[i] = std::lerp(slopes[i], slope, 0.1);
    }
  }
  double reach = 0;
  double droop = 0;
  for (const double slope : slopes) {
    reach += std::cos(slope);
    droop += std::sin(slope);
  }
  return std::atan2(droop, reach);
}

TEST(Elastica, AgreesWithAChainOfLinks) {
  for (const double load : {0.5, 3.0, 8.0, 30.0}) {
    // The chain's error goes with the square of a link's length, which is 6e-6.
    EXPECT_NEAR(elastica_load(chain_chord_angle(load)) / load, 1, 1e-4) << load;
  }
}

TEST(Elastica, BecomesBeamTheoryForSmallAngles) { EXPECT_NEAR(elastica_load(0.001), 8 * 0.001, 1e-7); }

TEST(Elastica, MakesTheBendingLengthHalfTheOverhang) {
  // The test's angle is chosen for this rule, to the nearest half degree.
  EXPECT_NEAR(bending_from_overhang(0.2, 0.05) / (0.2 * 9.81 * std::pow(0.025, 3)), 1, 0.01);
  EXPECT_NEAR(overhang_from_bending(0.2, bending_from_overhang(0.2, 0.05)), 0.05, 1e-12);
}

/// The strain of a strip cut at `angle` to the warp, from the least of the membrane's energy less the load's
/// work. The unknowns are the stretches along and across the strip, and its slant.
double strip_strain(const muslin_fabric& fabric, double angle, double tension) {
  const double c = std::cos(angle);
  const double s = std::sin(angle);
  const auto energy = [&](const std::array<double, 3>& f) {
    const Vector3 warp{f[0] * c + f[2] * s, f[1] * s, 0};
    const Vector3 weft{-f[0] * s + f[2] * c, f[1] * c, 0};
    const double a = (warp.norm() - 1) * std::sqrt(fabric.stretch_warp);
    const double b = (weft.norm() - 1) * std::sqrt(fabric.stretch_weft);
    const double threads = (a * a + b * b + 2 * fabric.poisson * a * b) / (1 - std::pow(fabric.poisson, 2));
    return (threads + fabric.shear * std::pow(warp.dot(weft), 2)) / 2 - tension * f[0];
  };
  std::array<double, 3> f{1, 1, 0};
  for (size_t move = 0; move < 30000; ++move) {
    constexpr double kStep = 1e-5;
    auto more = f;
    auto less = f;
    more[move % 3] += kStep;
    less[move % 3] -= kStep;
    f[move % 3] -= kStep / 2 * (energy(more) - energy(less)) / (energy(more) + energy(less) - 2 * energy(f));
  }
  return f[0] - 1;
}

TEST(Measurements, GiveBackTheStiffnessesThatTheStripsHad) {
  for (const char* name : {"ponte", "fleece", "denim", "poplin"}) {
    const muslin_fabric truth = preset(name);
    Measurements measured;
    measured.tensions = {0.03 * truth.stretch_warp, 0.03 * truth.stretch_weft, 0.2 * truth.shear};
    for (const double degrees : {0, 90, 45}) {
      const double tension = measured.tensions[measured.strains.size()];
      measured.strains.push_back(strip_strain(truth, degrees * std::numbers::pi / 180, tension));
    }
    muslin_fabric base = defaults(muslin_fabric_init);
    base.poisson = truth.poisson;
    const muslin_fabric found = apply_measurements(base, measured);
    EXPECT_NEAR(found.stretch_warp / truth.stretch_warp, 1, 1e-6) << name;
    EXPECT_NEAR(found.stretch_weft / truth.stretch_weft, 1, 1e-6) << name;
    EXPECT_NEAR(found.shear / truth.shear, 1, 1e-6) << name;
  }
}

TEST(Measurements, LeaveTheRestOfTheFabricAlone) {
  const muslin_fabric denim = preset("denim");
  Measurements measured;
  measured.overhangs = {0.06};
  const muslin_fabric found = apply_measurements(denim, measured);
  EXPECT_NEAR(found.bend_warp, denim.density * 9.81 * std::pow(0.03, 3), 0.01 * found.bend_warp);
  EXPECT_EQ(found.bend_weft, found.bend_warp);
  EXPECT_EQ(found.bend_bias, MUSLIN_DERIVED);
  EXPECT_EQ(found.stretch_weft, denim.stretch_weft);
  EXPECT_EQ(found.shear, denim.shear);
}

TEST(Quantities, AreConvertedToSi) {
  const auto si = [](const char* text, Quantity kind) { return parse_quantities(text, kind, 1, "").at(0); };
  EXPECT_DOUBLE_EQ(si("190gsm", Quantity::kMassPerArea), 0.19);
  EXPECT_DOUBLE_EQ(si("190 g/m²", Quantity::kMassPerArea), 0.19);
  EXPECT_DOUBLE_EQ(si("0.19kg/m^2", Quantity::kMassPerArea), 0.19);
  EXPECT_NEAR(si("1oz/yd2", Quantity::kMassPerArea), 0.033906, 1e-6);
  EXPECT_DOUBLE_EQ(si("2in", Quantity::kLength), 0.0508);
  EXPECT_DOUBLE_EQ(si("2mm", Quantity::kLength), 0.002);
  EXPECT_DOUBLE_EQ(si("100g", Quantity::kForce), 0.981);
  EXPECT_DOUBLE_EQ(si("2kg", Quantity::kForce), 19.62);
  EXPECT_DOUBLE_EQ(si("0.5N", Quantity::kForce), 0.5);
  EXPECT_DOUBLE_EQ(si("5%", Quantity::kStrain), 0.05);
}

}  // namespace
}  // namespace muslin::tools
