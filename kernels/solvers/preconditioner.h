// An additive multilevel preconditioner. Besides each vertex's own block, every patch of 16, 64, ... nearby
// vertices is moved as one against the stiffness of its rim and its mass. That reaches the long waves of a
// stiff weave, and is the same few phases on both backends, with nothing to factorise.
#pragma once

#include "kernels/math/algebra.h"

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

/// What one block adds to the stiffness of its patch on each level. A pinned vertex is all rim.
MUSLIN_FN void stiffen_block(const State& state, int block) {
  const LinearSystem& system = state.system;
  const SystemBlock& own = system.blocks[block];
  Sym3<float> common{};
  Sym3<float> rims[kMaxCoarseLevels] = {};
  for (int lane = 0; lane < kBlock; ++lane) {
    const int vertex = block * kBlock + lane;
    common = common + load6<float>(own.ambient, lane) + load6<float>(own.contact, lane);
    const Float4 share = state.mobility[vertex] > 0 ? system.rim_share[vertex] : Float4{1, 1, 1, 1};
    const float shares[kMaxCoarseLevels] = {share.x, share.y, share.z, share.w};
    const Sym3<float> elastic = load6<float>(own.elastic, lane);
    for (int level = 0; level < kMaxCoarseLevels; ++level)
      rims[level] = rims[level] + elastic * shares[level];
  }
  for (int level = 0; level < kMaxCoarseLevels; ++level) {
    store_symmetric(system.block_stiffness[level * system.level_start[1] + block], common + rims[level]);
  }
}

MUSLIN_FN void stiffen_patch(const LinearSystem& system, int index) {
  const Patch patch(system, index);
  Sym3<float> sum{};
  for (int block = patch.begin; block < patch.end; ++block) {
    sum = sum + load_symmetric(system.block_stiffness[patch.level * system.level_start[1] + block]);
  }
  store_symmetric(system.patch_stiffness[index], sum);
}

MUSLIN_FN void restrict_block(const LinearSystem& system, int block) {
  Vec3<float> sum = zero3<float>();
  for (int lane = 0; lane < kBlock; ++lane) sum = sum + load3<float>(system.blocks[block].residual, lane);
  Scalar::store(system.block_residual + block, sum);
}

MUSLIN_FN void correct_patch(const LinearSystem& system, int index) {
  const Patch patch(system, index);
  Vec3<float> sum = zero3<float>();
  for (int block = patch.begin; block < patch.end; ++block)
    sum = sum + spread<float>(system.block_residual[block]);
  Scalar::store(system.patch_correction + index, solve(load_symmetric(system.patch_stiffness[index]), sum));
}

/// Stores the trial vector, and returns its dot product with the residual.
template <class Real>
MUSLIN_FN Real make_trial(const State& state, int vertex) {
  const LinearSystem& system = state.system;
  const int block = vertex / kBlock;
  const Vec3<Real> residual = load3<Real>(system.blocks[block].residual, vertex % kBlock);
  Vec3<Real> trial = load6<Real>(system.blocks[block].inverse, vertex % kBlock) * residual;
  for (int level = 0; level < system.levels; ++level) {
    trial = trial + spread<Real>(system.patch_correction[system.level_start[level] + (block >> (2 * level))]);
  }
  trial = trial * Lanes<Real>::load(state.mobility + vertex);
  Lanes<Real>::store(system.trial + vertex, trial);
  return dot(residual, trial);
}

/// Starts a new phase, and ends it.
template <class Executor>
MUSLIN_FN void build_preconditioner(Executor& executor, const State& state) {
  const LinearSystem& system = state.system;
  if (system.levels == 0) return;
  executor.each(system.level_start[1], [&](int block) { stiffen_block(state, block); });
  executor.barrier();
  executor.each(system.level_start[system.levels], [&](int patch) { stiffen_patch(system, patch); });
  executor.barrier();
}

/// May follow, in the same phase, a loop over packs of vertices that wrote their own residuals: each pack
/// stays with its thread. Returns residual . trial.
template <class Executor>
MUSLIN_FN float precondition(Executor& executor, const Job& job) {
  const State& state = job.state;
  const LinearSystem& system = state.system;
  if (system.levels > 0) {
    executor.barrier();
    executor.each(system.level_start[1], [&](int block) { restrict_block(system, block); });
    executor.barrier();
    executor.each(system.level_start[system.levels], [&](int patch) { correct_patch(system, patch); });
    executor.barrier();
  }
  return executor.sum_packs(job.model.vertex_count, state.partial_sums,
                            [&](int vertex) { return make_trial<typename Executor::Real>(state, vertex); });
}

}  // namespace muslin::MUSLIN_TARGET
