// Sums over vertices or pairs. They have one shape on every backend, and so the same bits: each block by
// halves, the eight blocks of a *group* pair by pair, the groups dealt out in turn to kSumStrands strands,
// and the strands by halves.
#pragma once

#include "kernels/data/workspace.h"
#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

inline constexpr int kSumStrands = 32;

/// The terms of several sums that are taken together, or their totals.
template <class Real, int kCount>
struct Terms {
  static constexpr int kSize = kCount;
  Real of[kCount];

  [[nodiscard]] MUSLIN_FN Vec3<Real> vector(int first = 0) const {
    return {of[first], of[first + 1], of[first + 2]};
  }
};

template <class Real>
MUSLIN_FN Terms<Real, 3> terms_of(Vec3<Real> v) {
  return {{v.x, v.y, v.z}};
}

/// Adds up the Terms that term(i) gives for the first element of each pack, and ends a phase.
template <class Executor, class Term>
MUSLIN_FN auto sum_terms(Executor& executor, const Task& task, int count, const Term& term) {
  constexpr int kCount = decltype(term(0))::kSize;
  static_assert(kCount <= kMaxTerms);
  executor.add_packs(task.partial_sums, count, term);
  return executor.template total<kCount>(task.partial_sums, sum_groups(count));
}

/// The same for one sum.
template <class Executor, class Term>
MUSLIN_FN float sum_packs(Executor& executor, const Task& task, int count, const Term& term) {
  using One = Terms<typename Executor::Real, 1>;
  return sum_terms(executor, task, count, [&](int i) { return One{{term(i)}}; }).of[0];
}

/// One sum over pairs and vertices.
template <class Executor, class OfPair, class OfVertex>
MUSLIN_FN float sum_pairs_and_vertices(Executor& executor, const Task& task, int pairs, const OfPair& of_pair,
                                       const OfVertex& of_vertex) {
  using One = Terms<typename Executor::Real, 1>;
  const int groups = sum_groups(task.model.vertex_count);
  executor.add_packs(task.partial_sums, task.model.vertex_count, [&](int i) { return One{{of_vertex(i)}}; });
  executor.add_packs(task.partial_sums + ptrdiff_t{groups} * kGroupBlocks, pairs,
                     [&](int i) { return One{{of_pair(i)}}; });
  return executor.template total<1>(task.partial_sums, groups + sum_groups(pairs)).of[0];
}

}  // namespace muslin::MUSLIN_TARGET
