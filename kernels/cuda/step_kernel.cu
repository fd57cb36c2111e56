// The step program as one resident kernel: no launch, copy or host decision falls inside a step.
#define MUSLIN_TARGET gpu

#include <algorithm>

#include "kernels/cuda/grid_executor.cuh"
#include "kernels/cuda/launch.h"
#include "kernels/step.h"

namespace muslin::gpu {
namespace {

__global__ void __launch_bounds__(kThreadsPerBlock)
    step_kernel(const __grid_constant__ Job job, long long* block_sums) {
  GridExecutor executor(*job.state.control, block_sums);
  StepProgram(executor, job).run();
}

}  // namespace

cudaError_t step_blocks_per_multiprocessor(int& blocks) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, step_kernel, kThreadsPerBlock, 0);
}

cudaError_t launch_step(const Job& job, int resident_blocks, long long* block_sums, cudaStream_t stream) {
  // A barrier costs more with every block, so start only those that the longest regular loop can use.
  const int useful = std::max(job.model.hinge_count, job.model.node_count) / kThreadsPerBlock + 1;
  void* arguments[] = {const_cast<Job*>(&job), &block_sums};
  return cudaLaunchCooperativeKernel(step_kernel, std::min(useful, resident_blocks), kThreadsPerBlock,
                                     arguments, 0, stream);
}

}  // namespace muslin::gpu
