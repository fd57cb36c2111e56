// The launches before and after a step.
#define MUSLIN_TARGET gpu

#include "kernels/cuda/launch.h"
#include "kernels/exchange.h"

namespace muslin::gpu {
namespace {

constexpr int kOpeningThreads = 32;
constexpr int kClosingThreads = 256;

/// One block for each world.
__global__ void opening_kernel(const __grid_constant__ Call call, BlockPost* posts, int post_count) {
  const int thread = static_cast<int>(threadIdx.x);
  for (int post = thread; blockIdx.x == 0 && post < post_count; post += kOpeningThreads)
    posts[post].arrivals = 0;

  const Job& job = call.jobs[blockIdx.x];
  bool good = true;
  for (int body = thread; body < job.model.body_count; body += kOpeningThreads)
    good &= log_target(call, job, body);
  const bool starts = may_start(call, job);
  good = __syncthreads_and(good ? 1 : 0) != 0;
  if (!starts) return;
  if (thread == 0) open_step(call, job, good);
  for (int item = thread; good && item < items_to_open(job); item += kOpeningThreads)
    open_item(call, job, item);
}

__global__ void closing_kernel(const __grid_constant__ Call call) {
  const int stride = static_cast<int>(gridDim.y) * kClosingThreads;
  for (int item = static_cast<int>(blockIdx.y * kClosingThreads + threadIdx.x); item < call.items_to_close;
       item += stride)
    close_item(call, call.jobs[blockIdx.x], item);
}

}  // namespace

cudaError_t launch_opening(const Call& call, BlockPost* posts, int post_count, cudaStream_t stream) {
  void* arguments[] = {const_cast<Call*>(&call), &posts, &post_count};
  return cudaLaunchKernel(opening_kernel, call.job_count, kOpeningThreads, arguments, 0, stream);
}

cudaError_t launch_closing(const Call& call, cudaStream_t stream) {
  constexpr int kMostBlocksForAWorld = 1024;
  const dim3 grid(call.job_count, ::min(call.items_to_close / kClosingThreads + 1, kMostBlocksForAWorld));
  void* arguments[] = {const_cast<Call*>(&call)};
  return cudaLaunchKernel(closing_kernel, grid, kClosingThreads, arguments, 0, stream);
}

}  // namespace muslin::gpu
