// The arithmetic of `muslin fabric`, against results found in other ways.
#include <gtest/gtest.h>

#include <numbers>

#include "tests/fabric/presets.h"
#include "tools/cli/quantity.h"

namespace muslin::tools {
namespace {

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
    muslin_measurements measured = defaults(muslin_measurements_init);
    const std::array tensions{0.03 * truth.stretch_warp, 0.03 * truth.stretch_weft, 0.2 * truth.shear};
    const std::array degrees{0, 90, 45};
    for (size_t cut = 0; cut < 3; ++cut) {
      measured.tension[cut] = tensions[cut];
      measured.strain[cut] = strip_strain(truth, degrees[cut] * std::numbers::pi / 180, tensions[cut]);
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
  muslin_measurements measured = defaults(muslin_measurements_init);
  measured.overhang[MUSLIN_CUT_WARP] = 0.06;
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
