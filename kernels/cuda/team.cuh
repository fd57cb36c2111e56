// A *team* of blocks works on one world: a block, a thread-block cluster, or a part of a cooperative grid.
#pragma once

#include <cooperative_groups.h>

#include "kernels/cuda/launch.h"
#include "kernels/math/lanes.h"

namespace muslin::MUSLIN_TARGET {

inline constexpr int kWarp = 32;
inline constexpr int kMaxWarps = kMaxThreads / kWarp;
inline constexpr unsigned kAllLanes = ~0U;

struct Team {
  TeamKind kind;
  int size, rank;
  int warps;           ///< Of all its blocks.
  BlockPost* posts;    ///< One for each of its blocks.
  long long deadline;  ///< At which the launch should pause.
  long long last_lap;
};

/// The calling block's. Shared memory spares a step registers, which it needs all of.
MUSLIN_FN Team& team() {
  __shared__ Team own;
  return own;
}

MUSLIN_FN int lane_of_thread() { return static_cast<int>(threadIdx.x % kWarp); }
MUSLIN_FN int warp_of_thread() { return static_cast<int>(threadIdx.x / kWarp); }
MUSLIN_FN int warps_of_block() { return static_cast<int>(blockDim.x / kWarp); }
MUSLIN_FN uint32_t lower_lanes() { return (1U << (threadIdx.x % kWarp)) - 1; }
MUSLIN_FN bool leads_team() { return threadIdx.x == 0 && team().rank == 0; }

MUSLIN_FN long long nanoseconds() {
  long long time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

/// Adds the values of each `kWidth` lanes by halves, and gives all of them the sum.
template <int kWidth, class Number>
MUSLIN_FN Number fold_lanes(Number value) {
#pragma unroll
  for (int half = kWidth / 2; half > 0; half /= 2) value += __shfl_xor_sync(kAllLanes, value, half);
  return value;
}

/// The team's arrivals add up to kRound, so the last one starts the next round.
MUSLIN_COLD void meet_in_grid() {
  __syncthreads();
  if (threadIdx.x == 0) {
    constexpr uint32_t kRound = 1U << 16U;
    uint32_t& counter = team().posts->arrivals;
    __threadfence();
    const uint32_t round = atomicAdd(&counter, team().rank == 0 ? kRound + 1 - team().size : 1) / kRound;
    // Polling with an atomic would queue up with the arrivals that it waits for.
    const volatile uint32_t& arrivals = counter;
    while (arrivals / kRound == round) {
    }
    __threadfence();
  }
  __syncthreads();
}

MUSLIN_FN void team_barrier() {
#if __CUDA_ARCH__ >= 900
  if (team().kind == TeamKind::kCluster) return cooperative_groups::this_cluster().sync();
#endif
  if (team().kind == TeamKind::kGrid) return meet_in_grid();
  __syncthreads();
}

}  // namespace muslin::MUSLIN_TARGET
