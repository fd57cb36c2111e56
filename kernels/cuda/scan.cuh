// A team's prefix sums, with one barrier.
#pragma once

#include <cub/warp/warp_scan.cuh>

#include "kernels/cuda/team.cuh"
#include "kernels/math/runs.h"

namespace muslin::MUSLIN_TARGET {

/// The sum of the lanes below the caller's, and that of all.
template <class Sum>
struct Prefix {
  Sum before, total;
};

template <class Sum>
MUSLIN_FN Prefix<Sum> scan_lanes(Sum value) {
  typename cub::WarpScan<Sum>::TempStorage unused;  // a whole warp shuffles
  Prefix<Sum> prefix;
  cub::WarpScan<Sum>(unused).ExclusiveSum(value, prefix.before, prefix.total);
  return prefix;
}

/// Calls produce(i), which returns values[i], for all i, and then consume(i, the sum of the values before
/// it). Returns the sum of all, with the last phase open. Each warp has one stretch for both.
template <class Sum, class Produce, class Consume>
MUSLIN_FN Sum scan_across(const int* values, int count, const Produce& produce, const Consume& consume) {
  __shared__ Sum of_warps[kMaxWarps];
  const int lane = lane_of_thread();
  const int spans = (count + kWarp - 1) / kWarp;
  const int block_spans = (spans + team().size - 1) / team().size;
  const int warp_spans = (block_spans + warps_of_block() - 1) / warps_of_block();
  const int begin = (team().rank * block_spans + warp_of_thread() * warp_spans) * kWarp;
  const int end = ::min(::min(begin + warp_spans * kWarp, (team().rank + 1) * block_spans * kWarp), count);

  Sum own = 0;
#pragma unroll 1
  for (int i = begin + lane; i < end; i += kWarp) own += produce(i);
  own = fold_lanes<kWarp>(own);
  if (lane == 0) of_warps[warp_of_thread()] = own;
  __syncthreads();
  const Sum of_warp = lane < warps_of_block() ? of_warps[lane] : 0;
  const Sum of_block = fold_lanes<kWarp>(of_warp);
  if (threadIdx.x == 0) team().posts[team().rank].sum = of_block;
  team_barrier();

  Sum before = lane < warp_of_thread() ? of_warp : 0;
  Sum total = 0;
  fetch_in_runs<5>(
      0, (team().size - lane + kWarp - 1) / kWarp,
      [&](int k) { return static_cast<Sum>(team().posts[k * kWarp + lane].sum); },
      [&](int k, Sum sum) {
        total += sum;
        before += k * kWarp + lane < team().rank ? sum : 0;
      });
  before = fold_lanes<kWarp>(before);
  total = fold_lanes<kWarp>(total);
#pragma unroll 1
  for (int first = begin; first < end; first += kWarp) {
    const Prefix<Sum> prefix = scan_lanes<Sum>(first + lane < end ? values[first + lane] : 0);
    if (first + lane < end) consume(first + lane, before + prefix.before);
    before += prefix.total;
  }
  return total;
}

}  // namespace muslin::MUSLIN_TARGET
