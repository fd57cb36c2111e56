// The CUDA backend's kernels, as host functions.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/buffers.h"

namespace muslin::gpu {

/// How many blocks of the step kernel one multiprocessor of the current device holds at once.
cudaError_t step_blocks_per_multiprocessor(int& blocks);

/// Enqueues a whole step as one launch of at most `resident_blocks`, each with a slot in `block_sums`.
cudaError_t launch_step(const Job& job, int resident_blocks, long long* block_sums, cudaStream_t stream);

/// `keys` and `axes` have room for one value for each feature.
cudaError_t order_tree(const Tree& tree, const Float4* position, uint64_t* keys, int* axes,
                       cudaStream_t stream);

}  // namespace muslin::gpu
