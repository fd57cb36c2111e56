// The two solvers: they agree, they do as they are told, and the library picks the cheaper.
#include "tests/solver/support/suite.h"

namespace muslin::test {
namespace {

muslin_world_def on_cpu(muslin_solver solver) { return world_def(MUSLIN_BACKEND_CPU, solver); }

/// How far apart the solvers leave a scene, which must have moved by more than a centimetre.
double disagreement(const std::function<Cloth(World&)>& build) {
  std::vector<Points> results;
  for (const Solver& solver : kSolvers) {
    World world(on_cpu(solver.id), {.air_damping = 20});
    const Cloth cloth = build(world);
    world.run(1);
    results.push_back(cloth.positions());
    EXPECT_GT(greatest_distance(results.back(), cloth.mesh.points), 0.01);
  }
  return greatest_distance(results[0], results[1]);
}

// Without friction there is one state of rest. The bound is 1% of the sag.
TEST(Solvers, AgreeOnAHammockCutOnTheBias) {
  const auto build = [](World& world) {
    muslin_fabric fabric = plain_fabric(200, 1e-4);
    fabric.stretch_weft = 50;
    fabric.shear = 10;
    fabric.poisson = 0.3;
    Cloth cloth = world.add_cloth(sheet(0.2, 0.2, 0.025).with_grain(0.6), {.fabric = fabric});
    cloth.pin(cloth.mesh.where([](Vector p) { return std::min(std::abs(p.x), std::abs(p.y)) > 0.099; }));
    return cloth;
  };
  EXPECT_LT(disagreement(build), 1e-4);
}

TEST(Solvers, AgreeOnADrapeOverARail) {
  const auto build = [](World& world) {
    world.add_body({capsule({-0.2, 0, -0.03}, {0.2, 0, -0.03}, 0.028)}, 0.8);
    return world.add_cloth(sheet(0.08, 0.24, 0.02));
  };
  EXPECT_LT(disagreement(build), 1e-3);
}

/// After a fine weave has started to swing from its edge.
muslin_world_info info_of_weave(const muslin_world_def& def) {
  World world(def);
  const Cloth cloth = world.add_cloth(sheet(0.1, 0.1, 0.008), {.fabric = plain_fabric(4000)});
  cloth.pin(cloth.mesh.where([](Vector p) { return p.y > 0.049; }));
  world.run(0.05);
  return world.info();
}

TEST(Solvers, ProjectiveDynamicsTakesFourTimesTenIterationsWhenTold) {
  muslin_world_def def = on_cpu(MUSLIN_SOLVER_PD);
  def.fixed_substep = 1.0 / 600;
  def.iterations = 4;
  def.linear_iterations = 10;
  const muslin_world_info info = info_of_weave(def);
  EXPECT_EQ(info.substep_count, 30U);
  EXPECT_EQ(info.iterations, 4U);
  EXPECT_EQ(info.iteration_count, 30U * 4);
  EXPECT_EQ(info.linear_iteration_count, 30U * 4 * 10);
}

TEST(Solvers, ProjectiveDynamicsWorksUntilItMeetsItsTolerance) {
  uint64_t work = 0;
  for (const double tolerance : {3.0, 0.3, 0.03}) {
    muslin_world_def def = on_cpu(MUSLIN_SOLVER_PD);
    def.tolerance = tolerance;
    const muslin_world_info info = info_of_weave(def);
    EXPECT_GT(info.residual, 0);
    EXPECT_LE(info.residual, tolerance);
    EXPECT_GT(info.linear_iteration_count, work) << "tolerance " << tolerance;
    work = info.linear_iteration_count;
  }
}

TEST(Solvers, AutoPicksProjectiveDynamicsForAFineWeave) {
  EXPECT_EQ(info_of_weave(on_cpu(MUSLIN_SOLVER_AUTO)).solver, MUSLIN_SOLVER_PD);
}

TEST(Solvers, AutoPicksDescentForACoarseKnit) {
  World world(on_cpu(MUSLIN_SOLVER_AUTO));
  world.add_cloth(sheet(0.3, 0.3, 0.025), {.fabric = plain_fabric(50, 5e-6)});
  EXPECT_EQ(world.info().solver, MUSLIN_SOLVER_AUTO);
  world.step(kFrame);
  EXPECT_EQ(world.info().solver, MUSLIN_SOLVER_VBD);
  EXPECT_EQ(world.info().linear_iteration_count, 0U);
}

}  // namespace
}  // namespace muslin::test
