// Short loops whose loads depend on indices that are loaded too. A CPU overlaps their turns by itself. A
// GPU's thread waits for each load, so it takes `kRun` turns at once. Both give the same bits.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

/// `sum` plus term(begin) to term(end - 1), in that order. `term` must change nothing.
template <int kRun, class Sum, class Term>
MUSLIN_FN Sum add_in_runs(Sum sum, int begin, int end, const Term& term) {
#ifdef __CUDACC__
#pragma unroll 1
  for (; begin < end; begin += kRun) {
#pragma unroll
    for (int k = 0; k < kRun; ++k) {
      const Sum next = sum + term(k == 0 ? begin : ::min(begin + k, end - 1));
      if (k == 0 || begin + k < end) sum = next;
    }
  }
#else
  for (; begin < end; ++begin) sum = sum + term(begin);
#endif
  return sum;
}

/// Calls use(i, fetch(i)) from `begin` to `end`. `fetch` must not read what `use` changes.
template <int kRun, class Fetch, class Use>
MUSLIN_FN void fetch_in_runs(int begin, int end, const Fetch& fetch, const Use& use) {
#ifdef __CUDACC__
#pragma unroll 1
  for (; begin < end; begin += kRun) {
    decltype(fetch(0)) fetched[kRun];
#pragma unroll
    for (int k = 0; k < kRun; ++k) fetched[k] = fetch(k == 0 ? begin : ::min(begin + k, end - 1));
#pragma unroll
    for (int k = 0; k < kRun; ++k) {
      if (k == 0 || begin + k < end) use(begin + k, fetched[k]);
    }
  }
#else
  for (; begin < end; ++begin) use(begin, fetch(begin));
#endif
}

}  // namespace muslin::MUSLIN_TARGET
