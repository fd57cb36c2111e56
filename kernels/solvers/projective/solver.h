// Projective dynamics: a local step finds each triangle's, hinge's and pair's force, and a global step
// solves for all vertices at once, by preconditioned conjugate gradients. Bending and stitches keep their
// constant matrix. The membrane's is rotated into each triangle's present frame; without that, a few
// iterations would damp every rotation.
#pragma once

#include "kernels/solvers/projective/conjugate_gradients.h"
#include "kernels/solvers/projective/pieces.h"
#include "kernels/solvers/projective/squeeze.h"

namespace muslin::MUSLIN_TARGET {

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
    arena.take(system.matrix, task.model.matrix_row_count);
    arena.take(system.blocks, blocks);
    arena.take(system.krylov, blocks);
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

  /// The busiest arrays first.
  MUSLIN_FN void keep_near(Arena& near, size_t room, const Model& model) {
    near.take_within(room, system.preconditioned, model.node_count);
    near.take_within(room, system.krylov, model.vertex_count / kBlock);
    near.take_within(room, system.matrix, model.matrix_row_count);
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

  /// Finds the forces of triangles, hinges and pairs at the present displacements, and ends a phase. Returns
  /// whether prescribed bodies may be squeezing the cloth, like `solve`.
  template <class Executor>
  MUSLIN_COLD bool evaluate(Executor& executor, Task& task, Progress& progress, const Iterate& iterate) {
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
    return may_squeeze;
  }

  /// Gathers those forces, and at the predictor builds the matrix too. Returns residual . preconditioned
  /// residual, and ends a phase.
  template <class Executor>
  MUSLIN_COLD float assemble(Executor& executor, Task& task, const Progress& progress,
                             const Iterate& iterate) {
    using Real = typename Executor::Real;
    const Model& model = task.model;
    const auto residual = [&](int vertex) { return unbalanced_at<Real>(system, vertex); };
    const bool has_bodies = model.rigid_body_count > 0;
    const bool is_local = !has_bodies && system.constants.levels == 0;
    if (has_bodies) {
      executor.each_pack(whole_blocks(progress.near_count),
                         [&](int pair) { gather_pair_terms<Real>(task, system, pair); });
      each_pressing_contact(executor, task, progress, [&](const BodyContact& contact, int) {
        gather_body_contact(task, system, contact);
      });
    }
    float gamma = sum_packs(executor, task, model.vertex_count, [&](int vertex) {
      if (iterate.is_predictor) build_elastic_rows<Real>(model, system, vertex);
      const Unbalanced<Real> own = build_residual<Real>(task, system, vertex, iterate);
      return is_local ? precondition_vertex(model, task.state, system, vertex, own) : Real(0);
    });
    if (!is_local) {
      each_body_row(executor, task, system,
                    [](const RigidBody& body, BodyRow& row, float h) { build_body_row(body, row, h); });
      if (system.constants.levels > 0)
        correct_patches(executor, task, system, iterate.is_predictor || progress.near_count > 0, residual);
      gamma = precondition(executor, task, system, residual);
    }
    executor.lap(kAssembly);
    return gamma;
  }

  /// Builds the matrix anew, and returns the same. The patches keep their corrections.
  template <class Executor>
  MUSLIN_COLD float renew_matrix(Executor& executor, Task& task) {
    using Real = typename Executor::Real;
    const float gamma = precondition(executor, task, system, [&](int vertex) {
      const Sym3<Real> elastic = build_elastic_rows<Real>(task.model, system, vertex);
      const SystemBlock& own = system.blocks[vertex / kBlock];
      const Vec3<Real> residual = residual_at<Real>(system, vertex);
      return Unbalanced<Real>{
          residual, factorise_diagonal(system, vertex, elastic, load6<Real>(own.ambient, vertex % kBlock),
                                       load6<Real>(own.contact, vertex % kBlock))};
    });
    executor.lap(kAssembly);
    return gamma;
  }

  /// One Newton step. Its goal goes by the `least` residual of this substep: a stiff pair that is left half
  /// solved would mislead the next iteration about its force.
  template <class Executor>
  MUSLIN_FN void take_step(Executor& executor, Task& task, Progress& progress, float gamma, float calming,
                           float least, float relaxation) {
    const Model& model = task.model;
    const float tolerance = model.command.tolerance * calming * kLinearFractionOfTolerance;
    const float goal =
        min(max(tolerance, least * kMaxReduction), residual_of(model, gamma) * kMinReduction * calming);
    if (model.rigid_body_count > 0) {
      solve_linear<true>(executor, task, system, progress, gamma, goal, relaxation);
    } else {
      solve_linear<false>(executor, task, system, progress, gamma, goal, relaxation);
    }
    balance_pieces(executor, task, system, progress);
    move_bodies(executor, task, system, progress.substep);
    executor.lap(kSolve);
  }

  template <class Executor>
  MUSLIN_FN bool solve(Executor& executor, Task& task, Progress& progress, bool is_long) {
    const Model& model = task.model;
    const Command& command = model.command;
    // The residual understates smooth errors in proportion to the substep.
    const float most = is_long ? command.projective_substep / command.substep : 1;
    select_near_pairs(executor, task, progress);
    const float calming = max(min(calming_fraction(executor, task), most), kToleranceFractionAtRest);
    index_near_pairs(executor, task, progress);
    int done = 0;
    int stalls = 0;
    float least = kFar;
    bool squeezes = false;
    for (;; ++done) {
      const Iterate iterate = {progress.substep, done == 0, done >= kIterationsWithGeometry,
                               load_of_bodies(model, task.state), progress.is_soft};
      squeezes |= evaluate(executor, task, progress, iterate);
      const float gamma = assemble(executor, task, progress, iterate);
      progress.residual = residual_of(model, gamma);
      const bool is_stalled = progress.residual > least;
      stalls += is_stalled ? 1 : 0;
      const float relaxation = is_stalled && stalls >= kStallsBeforeRelaxing ? 0.5F : 1;
      least = min(least, progress.residual);
      const float goal = command.tolerance * (done < kIterationsToCalm ? calming : 1);
      const bool has_converged = done + progress.retakes > 0 && !(progress.residual > goal);
      const bool enough = done == kMaxOuterIterations ||
                          (has_converged && (!is_long || done >= kIterationsForPieces ||
                                             weigh_pieces(executor, task, system, progress).is_balanced));
      const bool is_safe = !(progress.residual * command.substep > kMaxErrorOfFixedCount);
      const bool has_counted = done >= command.iterations && (is_safe || done >= kMaxOuterIterations);
      if (command.iterations > 0 ? has_counted : enough) break;
      take_step(executor, task, progress, done > 0 ? renew_matrix(executor, task) : gamma, calming, least,
                relaxation);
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
