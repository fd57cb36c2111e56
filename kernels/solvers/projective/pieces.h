// A Galerkin correction that moves each piece of cloth as a whole, after a linear solve.
//
// Conjugate gradients reach such motion last, and the residual shows it weakest, both by the root of the
// fabric's stiffness over its inertia. What is left of it would not die away: the predictor repeats it, so a
// piece that slides would gain or lose momentum.
#pragma once

#include "kernels/data/signals.h"
#include "kernels/solvers/projective/preconditioner.h"

namespace muslin::MUSLIN_TARGET {

/// The piece's stiffness against translation is bounded from above, so that the correction cannot overshoot.
/// A pair's diagonal blocks add up to at least a third of its stiffness.
MUSLIN_FN void sum_pieces(const Model& model, const State& state, LinearSystem& system, int block) {
  const SystemBlock& own = system.blocks[block];
  const float to_mass = model.command.substep * model.command.substep;
  const Expanse<float>* expanses = model.expanses + ptrdiff_t{block} * kBlock;
  for (uint32_t left = (1U << kBlock) - 1; left != 0;) {
    const float piece = expanses[lowest_bit(left)].piece;
    float is_in[kBlock];
    float is_held[kBlock];
    for (int lane = 0; lane < kBlock; ++lane) {
      is_in[lane] = expanses[lane].piece == piece ? 1 : 0;
      is_held[lane] = 1 - state.mobility[block * kBlock + lane];
      left &= ~(static_cast<uint32_t>(expanses[lane].piece == piece) << lane);
    }
    PieceSums& sums = system.pieces[static_cast<int>(piece)];
    for (int k = 0; k < 3; ++k)
      atomic_add(sums.force[k], to_fixed(sum_lanes([&](int at) { return own.residual[k][at] * is_in[at]; })));
    for (int k = 0; k < 6; ++k) {
      const float stiffness = sum_lanes([&](int at) {
        return (own.ambient[k][at] + 3 * own.contact[k][at] + own.elastic[k][at] * is_held[at]) * is_in[at];
      });
      atomic_add(sums.mass[k], to_fixed(stiffness * to_mass * kGramsPerKilogram));
    }
  }
}

/// Also clears the sums for the next time.
MUSLIN_FN void solve_piece(const Command& command, LinearSystem& system, int piece) {
  const auto three = [](const long long* sums) {
    return Vec3<float>{from_fixed(sums[0]), from_fixed(sums[1]), from_fixed(sums[2])};
  };
  PieceSums& sums = system.pieces[piece];
  const Sym3<float> mass = {three(sums.mass), three(sums.mass + 3)};
  // Rounding must not leave it singular where contact is far stiffer than inertia.
  const Factors<float> factors =
      factorise(plus_identity(mass, 1e-6F * dot(mass.diagonal, {1, 1, 1}) + 1e-6F));
  store(system.piece_shifts + piece,
        solve(factors, three(sums.force)) * (command.substep * command.substep * kGramsPerKilogram));
  sums = {};
}

/// Sets LinearSystem::piece_shifts from the residual, and ends a phase. Returns whether they are all within
/// the tolerance.
template <class Executor>
MUSLIN_COLD bool weigh_pieces(Executor& executor, Task& task, LinearSystem& system, Progress& progress) {
  const Model& model = task.model;
  executor.each(model.vertex_count / kBlock,
                [&](int block) { sum_pieces(model, task.state, system, block); });
  executor.barrier();
  const Signals signals = next_signals(task.state, progress);
  const float allowed =
      model.command.tolerance * kToleranceFractionOfPieces * model.command.substep * model.command.substep;
  executor.each(model.piece_count, [&](int piece) {
    solve_piece(model.command, system, piece);
    if (norm(system.piece_shifts[piece].xyz) > allowed) signals.raise(kOutOfBounds);
  });
  executor.barrier();
  return !signals.raised(kOutOfBounds);
}

/// Ends a phase.
template <class Executor>
MUSLIN_COLD void balance_pieces(Executor& executor, Task& task, LinearSystem& system, Progress& progress) {
  using Real = typename Executor::Real;
  const Model& model = task.model;
  State& state = task.state;
  weigh_pieces(executor, task, system, progress);
  executor.each_pack(model.vertex_count, [&](int vertex) {
    int pieces[kWidth<Real>];
    store(pieces, load<Real>(model.expanses + vertex).piece);
    const Vec3<Real> shift = gather<Real>(system.piece_shifts.data, pieces).xyz;
    store(state.displacement + vertex,
          load<Real>(state.displacement + vertex).xyz + shift * load<Real>(state.mobility + vertex));
  });
  executor.barrier();
}

}  // namespace muslin::MUSLIN_TARGET
