// The CUDA backend's kernels, as the host sees them.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/data/call.h"

namespace muslin::gpu {

/// A kernel as the launch calls take it. Their templates refuse a plain function in early versions of
/// CUDA 12.
template <class Kernel>
const void* address_of(Kernel* kernel) {
  return reinterpret_cast<const void*>(kernel);
}

/// Of a block of the step kernel, and of all those on one multiprocessor. That leaves each 128 registers.
inline constexpr int kMaxThreads = 512;

/// How the blocks that work on one world wait for each other.
enum class TeamKind : int { kBlock, kCluster, kGrid };

/// The shape of a launch of the step kernel. It changes no result.
struct Teams {
  TeamKind kind;
  int count;
  int size;          ///< Blocks in each.
  int threads;       ///< In each block.
  int shared_bytes;  ///< That a team of one block has for its workspace.
};

/// Where a block leaves things for the others.
struct alignas(32) BlockPost {
  long long sum;
  // Of a team's first block.
  uint32_t arrivals;    ///< At barriers.
  int listed, longest;  ///< By a sort.
  int world;            ///< That the team takes next.
  // Of the launch's first block.
  int dealt;
  uint32_t teams_gone;
};

/// A step is these launches. The step kernel takes the Call, its Teams, a time limit and the posts. It pauses
/// soon after that time [ns], unless it is 0; another launch then goes on.
cudaError_t launch_opening(const Call& call, BlockPost* posts, int post_count, cudaStream_t stream);
const void* step_kernel_address();
cudaError_t launch_closing(const Call& call, cudaStream_t stream);

}  // namespace muslin::gpu
