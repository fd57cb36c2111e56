// The launches before and after a step.
#define MUSLIN_TARGET gpu

#include "kernels/cuda/launch.h"
#include "kernels/step/exchange.h"

namespace muslin::gpu {
namespace {

constexpr int kOpeningThreads = 32;
constexpr int kResettingThreads = 256;
constexpr int kClosingThreads = 256;

/// One block for each world.
__global__ void opening_kernel(const __grid_constant__ Call call, BlockPost* posts, int post_count) {
  const int thread = static_cast<int>(threadIdx.x);
  const int threads = static_cast<int>(blockDim.x);
  for (int post = static_cast<int>(blockIdx.x) * threads + thread; post < post_count;
       post += call.count * threads)
    posts[post] = {};

  const Entry entry(call, static_cast<int>(blockIdx.x));
  if (blockIdx.x == 0 && thread == 0) entry.roster.was_called = 1;
  bool good = true;
  for (int body = thread; body < bodies_to_log(entry); body += threads) good &= log_target(entry, body);
  const bool resets = resets_here(entry, true);
  good = __syncthreads_and(good ? 1 : 0) != 0;
  if (resets && good) {
    reset_world(entry.roster, entry.job, thread, threads);
    __syncthreads();
  }
  if (thread == 0) open_step(entry, good);
  __syncthreads();
  for (int item = thread; item < items_to_open(entry); item += threads) open_item(entry, item);
}

__global__ void closing_kernel(const __grid_constant__ Call call) {
  const Entry entry(call, static_cast<int>(blockIdx.x));
  const int stride = static_cast<int>(gridDim.y) * kClosingThreads;
  const int items = items_to_close(entry);
  for (int item = static_cast<int>(blockIdx.y * kClosingThreads + threadIdx.x); item < items; item += stride)
    close_item(entry, item);
}

}  // namespace

cudaError_t launch_opening(const Call& call, BlockPost* posts, int post_count, cudaStream_t stream) {
  void* arguments[] = {const_cast<Call*>(&call), &posts, &post_count};
  const int threads = call.exchange.resets != nullptr ? kResettingThreads : kOpeningThreads;
  return cudaLaunchKernel(address_of(opening_kernel), call.count, threads, arguments, 0, stream);
}

cudaError_t launch_closing(const Call& call, cudaStream_t stream) {
  constexpr int kMaxBlocksForAWorld = 1024;
  const bool has_vertices = call.exchange.positions != nullptr || call.exchange.velocities != nullptr;
  const int items = has_vertices ? call.max_vertices : 0;
  const dim3 grid(call.count, ::min(items / kClosingThreads + 1, kMaxBlocksForAWorld));
  void* arguments[] = {const_cast<Call*>(&call)};
  return cudaLaunchKernel(address_of(closing_kernel), grid, kClosingThreads, arguments, 0, stream);
}

}  // namespace muslin::gpu
