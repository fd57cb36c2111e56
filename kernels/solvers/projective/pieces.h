// A Galerkin correction that moves each piece of cloth as a whole, after a linear solve.
//
// Conjugate gradients reach such motion last, and the residual shows it weakest, both by the root of the
// fabric's stiffness over its inertia. What is left of it would not die away: the predictor repeats it, so a
// piece that slides would gain or lose momentum.
#pragma once

#include "kernels/data/signals.h"
#include "kernels/solvers/projective/preconditioner.h"

namespace muslin::MUSLIN_TARGET {

/// A vertex's part in PieceSums. The piece's stiffness against translation is bounded from above, so that the
/// correction cannot overshoot. A pair's diagonal blocks add up to at least a third of its stiffness.
template <class Real>
MUSLIN_FN Terms<Real, kPieceSums> piece_terms(const Task& task, const LinearSystem& system, int vertex) {
  const SystemBlock& own = system.blocks[vertex / kBlock];
  const int lane = vertex % kBlock;
  const float h = task.model.command.substep;
  const Vec3<Real> force = residual_at<Real>(system, vertex);
  const auto [diagonal, off] =
      (load6<Real>(own.ambient, lane) + load6<Real>(own.contact, lane) * Real(3) +
       load6<Real>(own.elastic, lane) * (Real(1) - load<Real>(task.state.mobility + vertex))) *
      Real(h * h * kGramsPerKilogram);
  return {{force.x, force.y, force.z, diagonal.x, diagonal.y, diagonal.z, off.x, off.y, off.z}};
}

MUSLIN_FN Vec3<float> shift_of_piece(const Command& command, const Terms<float, kPieceSums>& sums) {
  const Sym3<float> mass = {sums.vector(3), sums.vector(6)};
  // Rounding must not leave it singular where contact is far stiffer than inertia.
  const Factors<float> factors =
      factorise(plus_identity(mass, 1e-6F * dot(mass.diagonal, {1, 1, 1}) + 1e-6F));
  return solve(factors, sums.vector()) * (command.substep * command.substep * kGramsPerKilogram);
}

/// Sets LinearSystem::pieces. A block goes as one, but for those of its vertices that are of another piece
/// than its first.
template <class Executor>
MUSLIN_FN void sum_pieces(Executor& executor, const Task& task, LinearSystem& system) {
  using Real = typename Executor::Real;
  const Expanse<float>* expanses = task.model.expanses;
  const auto add = [&](int vertex, const Terms<float, kPieceSums>& terms) {
    PieceSums& sums = system.pieces[static_cast<int>(expanses[vertex].piece)];
    for (int k = 0; k < kPieceSums; ++k) atomic_add(sums.of[k], to_fixed(terms.of[k]));
  };
  executor.each_block_sum(
      task.model.vertex_count,
      [&](int vertex) {
        const auto is_in =
            load<Real>(expanses + vertex).piece == Real(expanses[vertex - vertex % kBlock].piece);
        Terms<Real, kPieceSums> terms = piece_terms<Real>(task, system, vertex);
        for_each_lane(lane_bits(!is_in),
                      [&](int k) { add(vertex + k, piece_terms<float>(task, system, vertex + k)); });
        for (Real& term : terms.of) term = select(is_in, term, Real(0));
        return terms;
      },
      [&](int block, const Terms<float, kPieceSums>& sums) { add(block * kBlock, sums); });
  executor.barrier();
}

struct Weighing {
  bool is_balanced;   ///< Whether all shifts are within the tolerance.
  Vec3<float> shift;  ///< If there is one piece. Those of several are in LinearSystem::piece_shifts.
};

/// Finds the pieces' shifts from the residual, and ends a phase.
template <class Executor>
MUSLIN_COLD Weighing weigh_pieces(Executor& executor, Task& task, LinearSystem& system, Progress& progress) {
  const Model& model = task.model;
  const float allowed =
      model.command.tolerance * kToleranceFractionOfPieces * model.command.substep * model.command.substep;
  if (model.piece_count == 1) {
    const Vec3<float> shift =
        shift_of_piece(model.command, sum_terms(executor, task, model.vertex_count, [&](int vertex) {
                         return piece_terms<typename Executor::Real>(task, system, vertex);
                       }));
    return {!(norm(shift) > allowed), shift};
  }
  sum_pieces(executor, task, system);
  const Signals signals = next_signals(task.state, progress);
  executor.each(model.piece_count, [&](int piece) {
    Terms<float, kPieceSums> sums;
    for (int k = 0; k < kPieceSums; ++k) sums.of[k] = from_fixed(system.pieces[piece].of[k]);
    system.pieces[piece] = {};
    const Vec3<float> shift = shift_of_piece(model.command, sums);
    store(system.piece_shifts + piece, shift);
    if (norm(shift) > allowed) signals.raise(kOutOfBounds);
  });
  executor.barrier();
  return {!signals.raised(kOutOfBounds), {}};
}

/// Ends a phase.
template <class Executor>
MUSLIN_FN void balance_pieces(Executor& executor, Task& task, LinearSystem& system, Progress& progress) {
  using Real = typename Executor::Real;
  const Model& model = task.model;
  State& state = task.state;
  const Weighing weighing = weigh_pieces(executor, task, system, progress);
  executor.each_pack(model.vertex_count, [&](int vertex) {
    Vec3<Real> shift = spread<Real>(weighing.shift);
    if (model.piece_count != 1) {
      int pieces[kWidth<Real>];
      store(pieces, load<Real>(model.expanses + vertex).piece);
      shift = gather<Real>(system.piece_shifts.data, pieces).xyz;
    }
    store(state.displacement + vertex,
          load<Real>(state.displacement + vertex).xyz + shift * load<Real>(state.mobility + vertex));
  });
  executor.barrier();
}

}  // namespace muslin::MUSLIN_TARGET
