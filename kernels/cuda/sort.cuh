// Sorts each of many ranges of distinct numbers, with one thread for each number.
#pragma once

#include "kernels/math/runs.h"

namespace muslin::MUSLIN_TARGET {

inline constexpr int kSortRun = 128;
inline constexpr int kMergeWays = 4;

/// A range. Its runs go to and fro between two arrays, and end in `order`.
struct Group {
  int begin, end;
  int *order, *spare;

  /// Where the runs of this length are.
  [[nodiscard]] MUSLIN_FN int* array_of(long long run) const {
    bool is_final = true;
    for (; run < end - begin; run *= kMergeWays) is_final = !is_final;
    return is_final ? order : spare;
  }

  MUSLIN_FN void sort_run(const int* unsorted, int at) const {
    const int value = unsorted[at];
    const int first = at - (at - begin) % kSortRun;
    const int last = ::min(first + kSortRun, end);
    const int place = add_in_runs<8>(first, first, last, [&](int k) { return unsorted[k] < value ? 1 : 0; });
    array_of(kSortRun)[place] = value;
  }

  /// A number's place among kMergeWays runs is the count of smaller ones, which bisection finds in each.
  MUSLIN_FN void merge_runs(int run, int at) const {
    if (end - begin <= run) return;
    const int* from = array_of(run);
    const int value = from[at];
    const int first = begin + (at - begin) / run / kMergeWays * kMergeWays * run;
    int place = first;
    for (int way = 0, start = first; way < kMergeWays && start < end; ++way, start += run) {
      int low = start;
      for (int high = ::min(start + run, end); low < high;) {
        const int middle = low + (high - low) / 2;
        if (from[middle] < value) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      place += low - start;
    }
    (from == order ? spare : order)[place] = value;
  }
};

}  // namespace muslin::MUSLIN_TARGET
