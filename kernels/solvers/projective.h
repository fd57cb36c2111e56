// Projective dynamics: a local step finds each triangle's, hinge's and pair's force, and a global step
// solves for all vertices at once, by preconditioned conjugate gradients. Bending and stitches keep their
// constant matrix. The membrane's is turned to each triangle's present frame, without which a few
// iterations would move cloth as if through syrup.
#pragma once

#include "kernels/physics/convergence.h"
#include "kernels/solvers/preconditioner.h"
#include "kernels/solvers/system.h"

namespace muslin::MUSLIN_TARGET {

inline constexpr int kMostOuterIterations = 12;
inline constexpr int kMostLinearIterations = 400;
/// A linear solve aims below the tolerance, to leave room for what is not linear. It also cuts its residual
/// to between these shares: the first keeps a guess that is already good from drifting, and past the second
/// the linear model is not worth more work.
inline constexpr float kLinearShareOfTolerance = 0.5F;
inline constexpr float kLeastReduction = 0.2F;
inline constexpr float kMostReduction = 0.02F;
/// Cloth rings in proportion to what the solves leave. So that it comes to rest, they aim lower once its RMS
/// speed is under the tolerance times this time [s], down to this share.
inline constexpr float kCalmingTime = 0.04F;
inline constexpr float kShareAtRest = 0.1F;

/// A first guess that is this far off [m/s^2] has met an impact, in which a solve may turn triangles far.
inline constexpr float kImpactResidual = 100;

/// The residual that a linear solve aims at.
template <class Executor>
MUSLIN_FN float linear_tolerance(Executor& executor, const Job& job) {
  using L = Lanes<typename Executor::Real>;
  const Command& command = job.command;
  const float sum = executor.sum_packs(job.model.vertex_count, job.state.partial_sums, [&](int vertex) {
    const auto guess = L::load(job.state.guess + vertex);
    return norm_squared(guess.xyz) * guess.w;
  });
  const float calm = residual_of(command, sum) / kCalmingTime;
  return min(max(calm, command.tolerance * kShareAtRest), command.tolerance) * kLinearShareOfTolerance;
}

template <class Real>
MUSLIN_FN void advance_direction(const State& state, int vertex, bool first, float kept, float length) {
  using L = Lanes<Real>;
  SystemBlock& own = state.system.blocks[vertex / kBlock];
  const int lane = vertex % kBlock;
  Vec3<Real> direction = L::load(state.system.trial + vertex).xyz;
  Vec3<Real> image = load3<Real>(own.trial_image, lane);
  if (!first) {
    direction = direction + load3<Real>(own.direction, lane) * Real(kept);
    image = image + load3<Real>(own.direction_image, lane) * Real(kept);
  }
  store3(own.direction, lane, direction);
  store3(own.direction_image, lane, image);
  store3(own.residual, lane, load3<Real>(own.residual, lane) - image * Real(length));
  L::store(state.move + vertex, L::load(state.move + vertex).xyz + direction * Real(length));
}

/// Conjugate gradients as Chronopoulos and Gear (1989) arranged them, which saves a phase in each iteration.
/// `work` is residual . trial at the start.
template <class Executor>
MUSLIN_FN void solve_linear(Executor& executor, const Job& job, Progress& progress, float work,
                            float tolerance) {
  using Real = typename Executor::Real;
  const Command& command = job.command;
  const State& state = job.state;
  const float start = residual_of(command, work);
  const float goal = min(max(tolerance, start * kMostReduction), start * kLeastReduction);
  const bool fixed = command.linear_iterations > 0;
  float kept = 0;
  float length = 1;
  for (int k = 0; k < (fixed ? command.linear_iterations : kMostLinearIterations); ++k) {
    if (progress.pair_count > 0) {
      executor.each_pack(whole_blocks(progress.pair_count),
                         [&](int pair) { multiply_pairs<Real>(state, pair); });
      executor.barrier();
    }
    const float curvature = executor.sum_packs(job.model.vertex_count, state.partial_sums, [&](int vertex) {
      return multiply<Real>(job, vertex);
    }) - kept * work / length;
    if (!(curvature > kTiny && work > kTiny)) return;  // solved to the last digit
    length = work / curvature;
    executor.each_pack(job.model.vertex_count,
                       [&](int vertex) { advance_direction<Real>(state, vertex, k == 0, kept, length); });
    ++progress.linear_iterations;
    const float next = precondition(executor, job);
    if (!fixed && !(residual_of(command, next) > goal)) return;
    kept = next / work;
    work = next;
  }
}

/// Ends with the forces evaluated where the vertices end, so the residual and the loads are the true ones.
template <class Real>
MUSLIN_FN void accept_solution(const Job& job, int vertex, int substep, bool converged) {
  using L = Lanes<Real>;
  const State& state = job.state;
  load_holders(job, vertex, substep,
               load3<Real>(state.system.blocks[vertex / kBlock].force, vertex % kBlock));
  L::store(state.guess + vertex, L::load(state.move + vertex).xyz, L::load(state.guess + vertex).w);
  L::store(state.acceleration + vertex, L::load(state.acceleration + vertex).xyz,
           Real(converged ? 1.0F : kMostErrorCarried));
}

template <class Executor>
MUSLIN_FN void solve_projectively(Executor& executor, const Job& job, Progress& progress) {
  using Real = typename Executor::Real;
  const Command& command = job.command;
  const int substep = progress.substep;
  const float tolerance = linear_tolerance(executor, job);
  int done = 0;
  for (;; ++done) {
    evaluate_elements(executor, job, progress);
    // Most substeps end at the first check, and the rest have seldom turned their triangles by then.
    const bool renews = done != 1 || job.model.fan_fabrics != nullptr || progress.residual > kImpactResidual;
    executor.each_pack(job.model.vertex_count,
                       [&](int vertex) { build_system<Real>(job, vertex, substep, renews); });
    executor.barrier();
    if (done == 0) build_preconditioner(executor, job.state);
    executor.lap(kAssembly);
    const float work = precondition(executor, job);
    progress.residual = residual_of(command, work);
    const bool enough =
        done == kMostOuterIterations || (done > 0 && !(progress.residual > command.tolerance));
    if (command.iterations > 0 ? done == command.iterations : enough) break;
    solve_linear(executor, job, progress, work, tolerance);
    executor.lap(kSolve);
  }
  const bool converged = progress.residual <= command.tolerance;
  executor.each_pack(job.model.vertex_count,
                     [&](int vertex) { accept_solution<Real>(job, vertex, substep, converged); });
  executor.barrier();
  progress.last_iterations = done;
  executor.lap(kSolve);
}

}  // namespace muslin::MUSLIN_TARGET
