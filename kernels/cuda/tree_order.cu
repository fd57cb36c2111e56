// Orders a tree's features on the device, with Thrust.
#define MUSLIN_TARGET gpu

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>

#include <new>

#include "kernels/cuda/launch.h"
#include "kernels/search/tree_order.h"

namespace muslin::gpu {
namespace {

struct ChooseAxis {
  TreeOrder order;
  __device__ void operator()(int run) const { order.choose_axis(run); }
};

struct MakeKey {
  TreeOrder order;
  __device__ void operator()(int slot) const { order.make_key(slot); }
};

}  // namespace

cudaError_t order_tree(const Tree& tree, const Float4* position, uint64_t* keys, int* axes,
                       cudaStream_t stream) {
  const auto policy = thrust::cuda::par_nosync.on(stream);
  const thrust::counting_iterator<int> from_zero(0);
  try {
    for_each_run_length(tree.count, [&](int run_length, int run_count) {
      const TreeOrder order{position, tree.features, tree.count, run_length, axes, keys};
      thrust::for_each_n(policy, from_zero, run_count, ChooseAxis{order});
      thrust::for_each_n(policy, from_zero, tree.count, MakeKey{order});
      thrust::stable_sort_by_key(policy, keys, keys + tree.count, tree.features);
    });
  } catch (const thrust::system_error& error) {
    return static_cast<cudaError_t>(error.code().value());
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  }
  return cudaStreamSynchronize(stream);
}

}  // namespace muslin::gpu
