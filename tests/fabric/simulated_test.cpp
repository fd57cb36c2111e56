// The simulated cantilever and drape tests. Names that start with Full are in the full tier.
#include <gtest/gtest.h>

#include "tests/fabric/presets.h"
#include "tools/fabric/cantilever.h"
#include "tools/fabric/drape.h"
#include "tools/fabric/measurements.h"

namespace muslin::tools {
namespace {

/// Half a millimetre, which is as well as a ruler can be read, in the shortest overhang here.
constexpr double kOverhangTolerance = 0.02;

muslin_world_def world_with(muslin_solver solver) {
  muslin_world_def world = defaults(muslin_world_def_init);
  world.backend = MUSLIN_BACKEND_CPU;
  world.thread_count = 1;
  world.solver = solver;
  return world;
}

std::string solver_label(const testing::TestParamInfo<muslin_solver>& info) {
  return info.param == MUSLIN_SOLVER_PD ? "pd" : "vbd";
}

double drape_coefficient(const muslin_fabric& fabric, double cell, muslin_solver solver) {
  const DrapeResult result = run_drape_test(fabric, {.cell = cell}, world_with(solver));
  EXPECT_EQ(result.settled.warnings, Warnings());
  return result.coefficient;
}

muslin_fabric jersey_with_bending(double bending) {
  muslin_fabric fabric = preset("cotton_jersey");
  fabric.bend_warp = fabric.bend_weft = bending;
  return fabric;
}

using Simulated = testing::TestWithParam<muslin_solver>;
using SimulatedAtLength = Simulated;

TEST_P(Simulated, StripsHaveTheOverhangsThatWereMeasured) {
  Measurements measured;
  measured.density = 0.15;
  measured.overhangs = {0.07, 0.04, 0.05};
  // A weave, since the elastica is inextensible: a stretchy strip can curl into a saddle, and droops more.
  const muslin_fabric fabric = apply_measurements(preset("poplin"), measured);
  for (const Cut cut : {kWarp, kWeft, kBias}) {
    const CantileverResult result = run_cantilever_test(fabric, cut, world_with(GetParam()));
    EXPECT_NEAR(result.overhang / measured.overhangs[cut], 1, kOverhangTolerance) << kCutNames[cut];
    EXPECT_EQ(result.solver, solver_label({GetParam(), 0}));
    EXPECT_EQ(result.warnings, Warnings());
  }
}

TEST_P(Simulated, DrapeCoefficientRisesWithBendingStiffness) {
  std::vector<double> coefficients;
  for (const double bending : {1e-6, 1e-5, 1e-4, 3e-3}) {
    coefficients.push_back(drape_coefficient(jersey_with_bending(bending), 0.012, GetParam()));
  }
  EXPECT_GT(coefficients[0], 0);
  for (size_t i = 1; i < coefficients.size(); ++i)
    EXPECT_GT(coefficients[i], coefficients[i - 1] + 0.05) << i;
  // A cantilever of the first stiffness keeps a quarter of its reach, and the folds add a little. One of the
  // last dips by 1 degree.
  EXPECT_LT(coefficients[0], 0.35);
  EXPECT_GT(coefficients.back(), 0.99);
  EXPECT_LE(coefficients.back(), 1.001);
}

TEST_P(SimulatedAtLength, EveryPresetBendsAsItStates) {
  for (const std::string& name : preset_names()) {
    for (const Cut cut : {kWarp, kWeft, kBias}) {
      const CantileverResult result = run_cantilever_test(preset(name), cut, world_with(GetParam()));
      EXPECT_NEAR(result.overhang / result.elastica, 1, kOverhangTolerance) << name << ", " << kCutNames[cut];
    }
  }
}

TEST_P(SimulatedAtLength, DrapeHardlyDependsOnTheMesh) {
  // Another number of folds changes the coefficient by a few points.
  EXPECT_NEAR(drape_coefficient(preset("cotton_jersey"), 0.01, GetParam()),
              drape_coefficient(preset("cotton_jersey"), 0.005, GetParam()), 0.03);
}

TEST_P(SimulatedAtLength, ShearStiffnessHoldsTheDrapeOut) {
  muslin_fabric fabric = preset("fleece");
  const double loose = drape_coefficient(fabric, 0.01, GetParam());
  fabric.shear *= 10;
  EXPECT_GT(drape_coefficient(fabric, 0.01, GetParam()), loose + 0.03);
}

TEST(FullDrape, BothSolversBringAStiffWeaveToTheSameRest) {
  const double cell = DrapeSetup().cell;
  EXPECT_NEAR(drape_coefficient(preset("poplin"), cell, MUSLIN_SOLVER_VBD),
              drape_coefficient(preset("poplin"), cell, MUSLIN_SOLVER_PD), 0.03);
}

const auto kSolvers = testing::Values(MUSLIN_SOLVER_VBD, MUSLIN_SOLVER_PD);
INSTANTIATE_TEST_SUITE_P(Quick, Simulated, kSolvers, solver_label);
INSTANTIATE_TEST_SUITE_P(Full, SimulatedAtLength, kSolvers, solver_label);

}  // namespace
}  // namespace muslin::tools
