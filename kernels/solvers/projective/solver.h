// Projective dynamics: a local step finds each triangle's, hinge's and pair's force, and a global step
// solves for all vertices at once, by preconditioned conjugate gradients. Bending and stitches keep their
// constant matrix. The membrane's is rotated into each triangle's present frame; without that, a few
// iterations would damp every rotation.
#pragma once

#include "kernels/solvers/projective/preconditioner.h"
#include "kernels/solvers/projective/system.h"

namespace muslin::MUSLIN_TARGET {

/// The residual that a linear solve aims at.
template <class Executor>
MUSLIN_FN float linear_tolerance(Executor& executor, const Task& task) {
  const float tolerance = task.model.command.tolerance;
  const float sum = executor.sum_packs(task.model.vertex_count, task.partial_sums, [&](int vertex) {
    const auto predictor = load<typename Executor::Real>(task.state.predictor + vertex);
    return norm_squared(predictor.xyz) * predictor.mass;
  });
  const float calm = residual_of(task.model, sum) / kCalmingTime;
  return min(max(calm, tolerance * kToleranceFractionAtRest), tolerance) * kLinearFractionOfTolerance;
}

template <class Real>
MUSLIN_FN void advance_direction(State& state, LinearSystem& system, int vertex, bool first, float beta,
                                 float alpha) {
  SystemBlock& own = system.blocks[vertex / kBlock];
  const int lane = vertex % kBlock;
  Vec3<Real> direction = load<Real>(system.preconditioned + vertex).xyz;
  Vec3<Real> product = load3<Real>(own.product, lane);
  if (!first) {
    direction = direction + load3<Real>(own.direction, lane) * Real(beta);
    product = product + load3<Real>(own.direction_product, lane) * Real(beta);
  }
  store3(own.direction, lane, direction);
  store3(own.direction_product, lane, product);
  store3(own.residual, lane, load3<Real>(own.residual, lane) - product * Real(alpha));
  const Real length = Real(alpha) * load<Real>(state.mobility + vertex);  // move_bodies sees to held vertices
  store(state.displacement + vertex, load<Real>(state.displacement + vertex).xyz + direction * length);
}

/// Conjugate gradients as Chronopoulos and Gear (1989) arranged them, which saves a phase in each iteration.
/// `gamma` is residual . preconditioned residual at the start.
template <class Executor>
MUSLIN_FN void solve_linear(Executor& executor, Task& task, LinearSystem& system, Progress& progress,
                            float gamma, float tolerance) {
  using Real = typename Executor::Real;
  const Model& model = task.model;
  const float start = residual_of(model, gamma);
  const float goal = min(max(tolerance, start * kMaxReduction), start * kMinReduction);
  const bool fixed = model.command.linear_iterations > 0;
  float beta = 0;
  float alpha = 1;
  for (int k = 0; k < (fixed ? model.command.linear_iterations : kMaxLinearIterations); ++k) {
    if (progress.pair_count > 0) {
      executor.each_pack(whole_blocks(progress.pair_count),
                         [&](int pair) { multiply_pairs<Real>(task, system, pair); });
      executor.barrier();
    }
    const float of_cloth = executor.sum_packs(model.vertex_count, task.partial_sums, [&](int vertex) {
      return multiply<Real>(task, system, vertex);
    });
    each_body_row(executor, task, system,
                  [](const RigidBody& body, BodyRow& row, float h) { finish_body_product(body, row, h); });
    const float delta = with_bodies(of_cloth, model, system, &BodyRow::product_work);
    const float curvature = delta - beta * gamma / alpha;
    if (!(curvature > kTiny && gamma > kTiny)) return;  // solved to the last digit
    alpha = gamma / curvature;
    executor.each_pack(model.vertex_count, [&](int vertex) {
      advance_direction<Real>(task.state, system, vertex, k == 0, beta, alpha);
    });
    each_body_row(executor, task, system,
                  [&](const RigidBody&, BodyRow& row, float) { advance_body(row, beta, alpha); });
    ++progress.linear_iterations;
    const float next = precondition(executor, task, system);
    if (!fixed && !(residual_of(model, next) > goal)) return;
    beta = next / gamma;
    gamma = next;
  }
}

/// The forces were last evaluated where the vertices end, so the residual and the wrenches are the true ones.
template <class Real>
MUSLIN_FN void accept_solution(const Model& model, State& state, const LinearSystem& system, int vertex,
                               int substep, bool converged) {
  pull_holders(model, state, vertex, substep,
               load3<Real>(system.blocks[vertex / kBlock].force, vertex % kBlock));
  store(state.predictor + vertex, load<Real>(state.displacement + vertex).xyz,
        load<Real>(state.predictor + vertex).mass);
  store(state.acceleration + vertex, load<Real>(state.acceleration + vertex).xyz,
        Real(converged ? 1.0F : kMaxErrorCarried));
}

/// The loads of bodies can make a substep too far from linear for its iterations.
MUSLIN_FN bool should_be_halved(const Command& command, float residual) {
  return command.solves_bodies && command.iterations == 0 &&
         !(residual * command.substep < kMaxVelocityError) && command.substep > command.min_substep &&
         command.substeps <= kMaxSubstepsToHalve;
}

struct ProjectiveSolver : ImplicitSolver {
  LinearSystem system;

  MUSLIN_FN void carve(Arena& arena, const Task& task) {
    const int blocks = task.model.vertex_count / kBlock;
    system.level_start[0] = 0;
    for (int level = 0; level < kMaxCoarseLevels; ++level)
      system.level_start[level + 1] = system.level_start[level] + ((blocks - 1) >> (2 * level)) + 1;
    arena.take(system.matrix, task.model.ring_row_count);
    arena.take(system.blocks, blocks);
    arena.take(system.bodies, task.model.rigid_body_count);
    arena.take(system.pair_products, task.contacts.capacity);
    arena.take(system.preconditioned, task.model.node_count);
    arena.take(system.block_hessians, static_cast<size_t>(kMaxCoarseLevels) * blocks);
    arena.take(system.patch_hessians, system.level_start[kMaxCoarseLevels]);
    arena.take(system.block_residuals, blocks);
    arena.take(system.patch_corrections, system.level_start[kMaxCoarseLevels]);
    system.active_pairs.data = reinterpret_cast<ActivePair*>(task.broad_phase.scratch.data);
  }

  MUSLIN_FN void read_constants(const Model& model) {
    system.constants = *static_cast<const ProjectiveConstants*>(model.solver_constants);
  }

  /// Pairs read the preconditioned residual at the nodes of bodies too.
  template <class Executor>
  MUSLIN_FN void clear_workspace(Executor& executor, const Model& model) {
    executor.each(model.node_count - model.vertex_count,
                  [&](int k) { system.preconditioned[model.vertex_count + k] = {}; });
    executor.each(model.rigid_body_count, [&](int index) { system.bodies[index] = {}; });
  }

  template <class Executor>
  MUSLIN_FN bool solve(Executor& executor, Task& task, Progress& progress) {
    using Real = typename Executor::Real;
    const Model& model = task.model;
    const Command& command = model.command;
    const int substep = progress.substep;
    const float tolerance = linear_tolerance(executor, task);
    int done = 0;
    for (;; ++done) {
      const float body_load = load_of_bodies(model, task.state);
      evaluate_elements<FullCoupling>(
          executor, task, progress,
          {substep, done == 0, command.solves_bodies && done >= kIterationsWithGeometry, body_load});
      // Most substeps end at the first check, and the rest have seldom turned their triangles by then.
      const bool renews = done != 1 || model.is_general || progress.residual > kImpactResidual;
      executor.each_pack(model.vertex_count,
                         [&](int vertex) { build_system<Real>(task, system, vertex, substep, renews); });
      executor.each_pack(model.rigid_body_count > 0 ? whole_blocks(progress.pair_count) : 0,
                         [&](int pair) { gather_pair_terms<Real>(task, system, pair); });
      executor.barrier();
      each_body_row(executor, task, system,
                    [](const RigidBody& body, BodyRow& row, float h) { build_body_row(body, row, h); });
      if (done == 0) build_preconditioner(executor, task.state, system);
      executor.lap(kAssembly);
      const float gamma = precondition(executor, task, system);
      progress.residual = residual_of(model, gamma);
      const bool enough =
          done == kMaxOuterIterations || (done > 0 && !(progress.residual > command.tolerance));
      if (command.iterations > 0 ? done == command.iterations : enough) break;
      solve_linear(executor, task, system, progress, gamma, tolerance);
      move_bodies(executor, task, system, substep);
      executor.lap(kSolve);
    }
    progress.last_iterations = done;
    if (should_be_halved(command, progress.residual)) return false;
    const bool converged = progress.residual <= command.tolerance;
    executor.each_pack(model.vertex_count, [&](int vertex) {
      accept_solution<Real>(model, task.state, system, vertex, substep, converged);
    });
    executor.each(model.rigid_body_count, [&](int index) {
      accept_body(task.state.rigid_bodies[index], system.bodies[index], command.substep);
    });
    executor.barrier();
    executor.lap(kSolve);
    return true;
  }
};

}  // namespace muslin::MUSLIN_TARGET
