// The CUDA backend's kernels, as host functions.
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

/// How many blocks of the step kernel one multiprocessor of the current device holds at once.
cudaError_t step_blocks_per_multiprocessor(int& blocks);

/// Where a resident block leaves things for the others of its team.
struct alignas(32) BlockPost {
  long long sum;
  uint32_t arrivals;  ///< At barriers, of the whole team. Only its first block has them.
};

/// A step is these launches. Each of the call's teams has at most `team_size` blocks, and all must be
/// resident. The step kernel pauses soon after `time_limit` [ns], unless that is 0; another launch then goes
/// on.
cudaError_t launch_opening(const Call& call, BlockPost* posts, int post_count, cudaStream_t stream);
cudaError_t launch_step(const Call& call, int team_size, long long time_limit, BlockPost* posts,
                        cudaStream_t stream);
cudaError_t launch_closing(const Call& call, cudaStream_t stream);

}  // namespace muslin::gpu
