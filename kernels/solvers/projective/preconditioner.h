// An additive multilevel preconditioner. Besides each vertex's own block, every patch of 16, 64, ... nearby
// vertices is moved as one against the stiffness of its boundary and its mass. That reaches the long waves of
// a stiff weave, and is the same few phases on both backends, with nothing to factorise.
#pragma once

#include "kernels/data/sums.h"
#include "kernels/math/runs.h"
#include "kernels/solvers/projective/bodies.h"

namespace muslin::MUSLIN_TARGET {

/// A patch's level, and its run of blocks.
struct Patch {
  int level = 0;
  int begin, end;

  MUSLIN_FN Patch(const LinearSystem& system, int patch) {
    while (patch >= system.level_start[level + 1]) ++level;
    begin = (patch - system.level_start[level]) << (2 * level);
    end = begin + (1 << (2 * level));
    if (end > system.level_start[1]) end = system.level_start[1];
  }
};

/// What a vertex adds to the Hessian of its patch on a level. One that is pinned is all boundary.
template <class Real>
MUSLIN_FN Terms<Real, 6> patch_hessian_term(const State& state, const LinearSystem& system, int level,
                                            int vertex) {
  const SystemBlock& own = system.blocks[vertex / kBlock];
  const int lane = vertex % kBlock;
  const Real fraction = max(load<Real>(system.constants.boundary[vertex / kBlock].of_level[level] + lane),
                            Real(1) - load<Real>(state.mobility + vertex));
  const auto [diagonal, off] = load6<Real>(own.ambient, lane) + load6<Real>(own.contact, lane) +
                               load6<Real>(own.elastic, lane) * fraction;
  return {{diagonal.x, diagonal.y, diagonal.z, off.x, off.y, off.z}};
}

MUSLIN_FN void factorise_patch(LinearSystem& system, int index) {
  const Patch patch(system, index);
  const Sym3<float>* hessians = system.block_hessians + ptrdiff_t{patch.level} * system.level_start[1];
  system.patch_factors[index] =
      factorise(add_in_runs<4>(Sym3<float>{}, patch.begin, patch.end, [&](int k) { return hessians[k]; }));
}

MUSLIN_FN void correct_patch(LinearSystem& system, int index) {
  const Patch patch(system, index);
  const Factors<float> factors = system.patch_factors[index];
  const Vec3<float> sum = add_in_runs<16>(zero3<float>(), patch.begin, patch.end,
                                          [&](int block) { return system.block_residuals[block].xyz; });
  store(system.patch_corrections + index, solve(factors, sum));
}

template <class Real>
MUSLIN_FN Vec3<Real> residual_at(const LinearSystem& system, int vertex) {
  return load3<Real>(system.krylov[vertex / kBlock].residual, vertex % kBlock);
}

/// A pack's residuals, and the factors of their own blocks.
template <class Real>
struct Unbalanced {
  Vec3<Real> residual;
  Factors<Real> factors;
};

template <class Real>
MUSLIN_FN Unbalanced<Real> unbalanced_at(const LinearSystem& system, int vertex) {
  const auto& factors = system.krylov[vertex / kBlock].factors;
  return {residual_at<Real>(system, vertex),
          {load3<Real>(factors, vertex % kBlock), load3<Real>(factors + 3, vertex % kBlock)}};
}

/// Stores the preconditioned residual, and returns its dot product with the residual.
template <class Real>
MUSLIN_FN Real precondition_vertex(const Model& model, const State& state, LinearSystem& system, int vertex,
                                   const Unbalanced<Real>& at) {
  const int block = vertex / kBlock;
  const Real mobility = load<Real>(state.mobility + vertex);
  const Vec3<Real> own = solve(at.factors, at.residual);
  const Vec3<Real> result =
      add_in_runs<kMaxCoarseLevels>(
          own, 0, system.constants.levels,
          [&](int level) {
            return spread<Real>(
                system.patch_corrections[system.level_start[level] + (block >> (2 * level))].xyz);
          }) *
      mobility;
  store(system.preconditioned + vertex, result);
  for_each_held<Real>(model, state, vertex, [&](int held, const BodyPoint& point, float spring) {
    if (spring == 0)
      store(system.preconditioned + held, point.moved_by(system.bodies[point.index].preconditioned));
  });
  return dot(at.residual, result);
}

/// Sets the patches' corrections, and ends a phase. find(vertex) gives a pack as Unbalanced. With `is_new`,
/// the patches' Hessians are found as well.
template <class Executor, class Find>
MUSLIN_FN void correct_patches(Executor& executor, const Task& task, LinearSystem& system, bool is_new,
                               const Find& find) {
  const int levels = system.constants.levels;
  for (int level = 0; is_new && level < levels; ++level) {
    executor.each_block_sum(
        task.model.vertex_count,
        [&](int vertex) {
          return patch_hessian_term<typename Executor::Real>(task.state, system, level, vertex);
        },
        [&](int block, const Terms<float, 6>& sums) {
          system.block_hessians[level * system.level_start[1] + block] = {sums.vector(), sums.vector(3)};
        });
  }
  executor.each_block_sum(
      task.model.vertex_count, [&](int vertex) { return terms_of(find(vertex).residual); },
      [&](int block, const Terms<float, 3>& sums) { store(system.block_residuals + block, sums.vector()); });
  executor.barrier();
  executor.each(system.level_start[levels], [&](int patch) {
    if (is_new) factorise_patch(system, patch);
    correct_patch(system, patch);
  });
  executor.barrier();
}

/// Once the patches and the bodies have their parts. Returns residual . preconditioned residual, and ends a
/// phase.
template <class Executor, class Find>
MUSLIN_FN float precondition(Executor& executor, const Task& task, LinearSystem& system, const Find& find) {
  const float sum = sum_packs(executor, task, task.model.vertex_count, [&](int vertex) {
    return precondition_vertex(task.model, task.state, system, vertex, find(vertex));
  });
  return with_bodies(sum, task.model, system, &BodyRow::residual_work);
}

}  // namespace muslin::MUSLIN_TARGET
