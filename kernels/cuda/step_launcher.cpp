#include "kernels/cuda/step_launcher.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <string>

#include "kernels/backend.h"
#include "kernels/cuda/device.h"

namespace muslin::gpu {
namespace {

constexpr int kMinThreads = 128;
/// The rest stays a cache, which the threads' stacks need.
constexpr double kFractionOfSharedMemory = 0.7;

// What a phase costs [us], as modelled for an H100: see docs/internals/gpu.md. Only their ratios matter.
constexpr double kLatency = 2.3;
constexpr double kWorkPerElement = 0.004;  ///< Of Call::max_loop, on a whole multiprocessor.
constexpr double kClusterBarrier = 0.35;
constexpr double kGridBarrier = 1.3;
constexpr double kGridBarrierPerBlock = 0.0026;

double time_of(const Call& call, const Teams& teams) {
  const double barrier = teams.kind == TeamKind::kGrid      ? kGridBarrier + kGridBarrierPerBlock * teams.size
                         : teams.kind == TeamKind::kCluster ? kClusterBarrier
                                                            : 0;
  const double work = kWorkPerElement * call.max_loop * kMaxThreads / (teams.size * teams.threads);
  const int waves = (call.count + teams.count - 1) / teams.count;
  return waves * (barrier + std::cbrt(std::pow(kLatency, 3) + std::pow(work, 3)));
}

std::optional<TeamKind> preferred_kind() {
  const char* variable = std::getenv("MUSLIN_CUDA_TEAM");
  const std::string name = variable == nullptr ? "" : variable;
  if (name.empty()) return {};
  if (name == "block") return TeamKind::kBlock;
  if (name == "cluster") return TeamKind::kCluster;
  if (name == "grid") return TeamKind::kGrid;
  throw CallRefused("MUSLIN_CUDA_TEAM is '" + name + "', but must be block, cluster, grid or empty");
}

struct Configuration {
  Configuration(const Teams& teams, cudaStream_t stream) {
    launch.gridDim = teams.count * teams.size;
    launch.blockDim = teams.threads;
    launch.dynamicSmemBytes = teams.shared_bytes;
    launch.stream = stream;
    launch.attrs = &attribute;
    launch.numAttrs = teams.kind == TeamKind::kBlock ? 0 : 1;
    if (teams.kind == TeamKind::kCluster) {
      attribute.id = cudaLaunchAttributeClusterDimension;
      attribute.val.clusterDim = {static_cast<unsigned>(teams.size), 1, 1};
    } else {
      attribute.id = cudaLaunchAttributeCooperative;
      attribute.val.cooperative = 1;
    }
  }
  Configuration(const Configuration&) = delete;
  Configuration& operator=(const Configuration&) = delete;
  ~Configuration() = default;

  cudaLaunchAttribute attribute{};
  cudaLaunchConfig_t launch{};
};

}  // namespace

StepLauncher::StepLauncher(const cudaDeviceProp& device)
    : multiprocessors_(device.multiProcessorCount),
      shared_budget_(
          static_cast<int>(kFractionOfSharedMemory * static_cast<double>(device.sharedMemPerMultiprocessor))),
      preferred_(preferred_kind()) {
  const void* kernel = step_kernel_address();
  cudaFuncAttributes code{};
  check(cudaFuncGetAttributes(&code, kernel), "loading the kernels");
  shared_overhead_ = static_cast<int>(code.sharedSizeBytes + device.reservedSharedMemPerBlock);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes(kMaxThreads)),
        "loading the kernels");
  // Code that was made for an earlier architecture has no barrier for clusters.
  if (device.clusterLaunch == 0 || code.ptxVersion < 90) return;
  // A device that refuses a size does without it.
  cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  for (int k = 0; k < kClusterSizes && 2 << k <= multiprocessors_; ++k) {
    const Configuration one({TeamKind::kCluster, 1, 2 << k, kMaxThreads, 0}, nullptr);
    if (cudaOccupancyMaxActiveClusters(&clusters_[k], kernel, &one.launch) != cudaSuccess) clusters_[k] = 0;
    clusters_[k] = std::min(clusters_[k], multiprocessors_ / (2 << k));
  }
  cudaGetLastError();
}

int StepLauncher::max_blocks() const { return multiprocessors_ * (kMaxThreads / kMinThreads); }

int StepLauncher::shared_bytes(int threads) const {
  return std::max(shared_budget_ / (kMaxThreads / threads) - shared_overhead_, 0) / 64 * 64;
}

Teams StepLauncher::teams_for(const Call& call) const {
  Teams best{};
  std::pair<bool, double> least = {true, INFINITY};
  const auto consider = [&](TeamKind kind, int resident, int size, int threads) {
    const Teams teams = {kind, std::min(call.count, resident), size, threads,
                         kind == TeamKind::kBlock ? shared_bytes(threads) : 0};
    if (teams.count == 0) return;
    const std::pair cost = {preferred_.value_or(kind) != kind, time_of(call, teams)};
    if (cost >= least) return;
    best = teams;
    least = cost;
  };
  // More threads than twice the longest loop would only stand by. A phase has several loops.
  const auto threads_for = [&](int size) {
    const auto useful = std::bit_ceil(static_cast<unsigned>(2 * call.max_loop / size));
    return std::clamp(static_cast<int>(useful), kMinThreads, kMaxThreads);
  };
  // Worlds that share a multiprocessor share its caches too, so only small ones do.
  for (int threads = threads_for(1); threads >= kMinThreads; threads /= 2) {
    if (threads == kMaxThreads || threads >= call.max_vertices / 2)
      consider(TeamKind::kBlock, multiprocessors_ * (kMaxThreads / threads), 1, threads);
  }
  for (int k = 0; k < kClusterSizes; ++k)
    consider(TeamKind::kCluster, clusters_[k], 2 << k, threads_for(2 << k));
  for (int size = multiprocessors_; size > 1; size = multiprocessors_ / (multiprocessors_ / size + 1))
    consider(TeamKind::kGrid, multiprocessors_ / size, size, threads_for(size));
  return best;
}

void StepLauncher::launch(Call call, long long time_limit, BlockPost* posts, cudaStream_t stream) const {
  Teams teams = teams_for(call);
  void* arguments[] = {&call, &teams, &time_limit, static_cast<void*>(&posts)};
  const Configuration configuration(teams, stream);
  check(cudaLaunchKernelExC(&configuration.launch, step_kernel_address(), arguments), "launching a step");
}

}  // namespace muslin::gpu
