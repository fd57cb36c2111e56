// Projective dynamics: a local step finds each triangle's, hinge's and pair's force, and a global step
// solves for all vertices at once, by preconditioned conjugate gradients. Bending and stitches keep their
// constant matrix. The membrane's is rotated into each triangle's present frame; without that, a few
// iterations would damp every rotation.
#pragma once

#include "kernels/solvers/projective/body_contacts.h"
#include "kernels/solvers/projective/pieces.h"
#include "kernels/solvers/projective/squeeze.h"
#include "kernels/solvers/projective/system.h"

namespace muslin::MUSLIN_TARGET {

template <class Real>
MUSLIN_FN void advance_direction(State& state, LinearSystem& system, int vertex, bool first, float beta,
                                 float alpha, float relaxation) {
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
  const Real length =
      Real(alpha * relaxation) * load<Real>(state.mobility + vertex);  // move_bodies sees to held vertices
  store(state.displacement + vertex, load<Real>(state.displacement + vertex).xyz + direction * length);
}

/// Conjugate gradients as Chronopoulos and Gear (1989) arranged them, which saves a phase in each iteration.
/// `gamma` is residual . preconditioned residual at the start. The goal goes by the `least` residual of this
/// substep: a stiff pair that is left half solved would mislead the next iteration about its force. The
/// displacements take the fraction `relaxation` of the solution.
template <class Executor>
MUSLIN_COLD void solve_linear(Executor& executor, Task& task, LinearSystem& system, Progress& progress,
                              float gamma, float calming, float least, float relaxation) {
  using Real = typename Executor::Real;
  const Model& model = task.model;
  const float tolerance = model.command.tolerance * calming * kLinearFractionOfTolerance;
  const float start = residual_of(model, gamma);
  const float goal = min(max(tolerance, least * kMaxReduction), start * kMinReduction * calming);
  const bool fixed = model.command.linear_iterations > 0;
  float beta = 0;
  float alpha = 1;
  for (int k = 0; k < (fixed ? model.command.linear_iterations : kMaxLinearIterations); ++k) {
    if (progress.near_count > 0 || first_body_pair(task, progress) < progress.pair_count) {
      executor.each_pack(whole_blocks(progress.near_count),
                         [&](int pair) { multiply_pairs<Real>(task, system, pair); });
      each_pressing_contact(executor, task, progress, [&](const BodyContact& contact, int) {
        multiply_body_contact(task, system, contact);
      });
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
      advance_direction<Real>(task.state, system, vertex, k == 0, beta, alpha, relaxation);
    });
    each_body_row(executor, task, system,
                  [&](const RigidBody&, BodyRow& row, float) { advance_body(row, beta, alpha, relaxation); });
    if (executor.leads()) ++task.state.control->linear_iterations;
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

struct ProjectiveSolver {
  LinearSystem system;

  MUSLIN_FN void carve(Arena& arena, const Task& task) {
    const int blocks = task.model.vertex_count / kBlock;
    system.level_start[0] = 0;
    for (int level = 0; level < kMaxCoarseLevels; ++level)
      system.level_start[level + 1] = system.level_start[level] + ((blocks - 1) >> (2 * level)) + 1;
    arena.take(system.matrix, task.model.ring_row_count);
    arena.take(system.blocks, blocks);
    arena.take(system.corner_forces, 3 * static_cast<size_t>(task.model.triangle_count));
    arena.take(system.stiffnesses, 4 * static_cast<size_t>(task.model.triangle_count));
    arena.take(system.bodies, task.model.rigid_body_count);
    arena.take(system.squeezes, task.model.body_count);
    arena.take(system.pair_products, task.contacts.capacity);
    arena.take(system.preconditioned, task.model.node_count);
    arena.take(system.block_hessians, static_cast<size_t>(kMaxCoarseLevels) * blocks);
    arena.take(system.patch_factors, system.level_start[kMaxCoarseLevels]);
    arena.take(system.block_residuals, blocks);
    arena.take(system.patch_corrections, system.level_start[kMaxCoarseLevels]);
    arena.take(system.pieces, task.model.piece_count);
    arena.take(system.piece_shifts, task.model.piece_count);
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
    executor.each(model.piece_count, [&](int piece) { system.pieces[piece] = {}; });
  }

  /// Finds all forces at the present displacements. At the predictor, it also builds the matrix. Returns
  /// whether prescribed bodies may be squeezing the cloth, like `solve`.
  template <class Executor>
  MUSLIN_FN bool evaluate(Executor& executor, Task& task, Progress& progress, const Iterate& iterate) {
    using Real = typename Executor::Real;
    const Model& model = task.model;
    const bool is_first = iterate.is_predictor && progress.retakes == 0;
    const Caution caution = {kSlackWithinReach * model.command.substep * model.command.substep, is_first};
    executor.each_pack(model.triangle_count, [&](int triangle) {
      if (model.limits_strain)
        return project_triangles<true, Real>(model, task.state, system, triangle, caution);
      project_triangles<false, Real>(model, task.state, system, triangle, caution);
    });
    executor.lap(kAssembly);
    bool may_squeeze = evaluate_elements<FullCoupling>(executor, task, progress, iterate);
    may_squeeze |= evaluate_body_contacts(executor, task, progress, iterate) &&
                   last_signals(task.state, progress).raised(kBodyMoves);
    if (may_squeeze && yield_to_squeeze(executor, task, system, progress, is_first)) {
      evaluate_contact<FullCoupling>(executor, task, progress, iterate);
      evaluate_body_contacts(executor, task, progress, iterate);
    }
    executor.each_pack(model.vertex_count, [&](int vertex) {
      if (iterate.is_predictor) build_elastic_rows<Real>(model, system, vertex);
      build_residual<Real>(task, system, vertex, iterate);
    });
    executor.each_pack(model.rigid_body_count > 0 ? whole_blocks(progress.near_count) : 0,
                       [&](int pair) { gather_pair_terms<Real>(task, system, pair); });
    each_pressing_contact(executor, task, progress, [&](const BodyContact& contact, int) {
      gather_body_contact(task, system, contact);
    });
    executor.barrier();
    each_body_row(executor, task, system,
                  [](const RigidBody& body, BodyRow& row, float h) { build_body_row(body, row, h); });
    if (iterate.is_predictor || progress.near_count > 0) build_preconditioner(executor, task.state, system);
    executor.lap(kAssembly);
    return may_squeeze;
  }

  template <class Executor>
  MUSLIN_FN bool solve(Executor& executor, Task& task, Progress& progress, bool is_long) {
    using Real = typename Executor::Real;
    const Model& model = task.model;
    const Command& command = model.command;
    // The residual understates smooth errors in proportion to the substep.
    const float most = is_long ? command.projective_substep / command.substep : 1;
    const float calming = max(min(calming_fraction(executor, task), most), kToleranceFractionAtRest);
    list_near_pairs(executor, task, progress);
    int done = 0;
    int stalls = 0;
    float least = kFar;
    bool squeezes = false;
    for (;; ++done) {
      squeezes |= evaluate(executor, task, progress,
                           {progress.substep, done == 0, done >= kIterationsWithGeometry,
                            load_of_bodies(model, task.state), progress.is_soft});
      float gamma = precondition(executor, task, system);
      progress.residual = residual_of(model, gamma);
      const bool is_stalled = progress.residual > least;
      stalls += is_stalled ? 1 : 0;
      const float relaxation = is_stalled && stalls >= kStallsBeforeRelaxing ? 0.5F : 1;
      least = min(least, progress.residual);
      const float goal = command.tolerance * (done < kIterationsToCalm ? calming : 1);
      const bool has_converged = done + progress.retakes > 0 && !(progress.residual > goal);
      const bool enough =
          done == kMaxOuterIterations || (has_converged && (!is_long || done >= kIterationsForPieces ||
                                                            weigh_pieces(executor, task, system, progress)));
      if (command.iterations > 0 ? done == command.iterations : enough) break;
      if (done > 0) {
        executor.each_pack(model.vertex_count, [&](int vertex) {
          build_elastic_rows<Real>(model, system, vertex);
          factorise_diagonal<Real>(system.blocks[vertex / kBlock], vertex % kBlock);
        });
        executor.lap(kAssembly);
        gamma = precondition(executor, task, system);
      }
      solve_linear(executor, task, system, progress, gamma, calming, least, relaxation);
      balance_pieces(executor, task, system, progress);
      move_bodies(executor, task, system, progress.substep);
      executor.lap(kSolve);
    }
    progress.last_iterations = done;
    return squeezes;
  }

  /// Names a vertex that the solve has left far from balance, or else the first.
  template <class Executor>
  MUSLIN_FN void report_failure(Executor& executor, Task& task) {
    executor.each(task.model.vertex_count, [&](int vertex) {
      const float error = norm(system.preconditioned[vertex].xyz) / task.model.command.substep;
      if (vertex == 0 || error > kMaxVelocityError) report(task.state, kUnsolved, vertex);
    });
  }

  template <class Executor>
  MUSLIN_FN void accept(Executor& executor, Task& task, const Progress& progress) {
    using Real = typename Executor::Real;
    const Model& model = task.model;
    const Command& command = model.command;
    const int substep = progress.substep;
    const bool converged = progress.residual <= command.tolerance;
    executor.each_pack(model.vertex_count, [&](int vertex) {
      accept_solution<Real>(model, task.state, system, vertex, substep, converged);
    });
    executor.each(model.rigid_body_count, [&](int index) {
      accept_body(task.state.rigid_bodies[index], system.bodies[index], command.substep);
    });
    executor.lap(kSolve);
  }
};

}  // namespace muslin::MUSLIN_TARGET
