// Chooses the shape of the step kernel's launch by the work, and launches it.
#pragma once

#include <array>
#include <optional>

#include "kernels/cuda/launch.h"

namespace muslin::gpu {

class StepLauncher {
 public:
  StepLauncher() = default;
  /// For the current device. Throws CallRefused if MUSLIN_CUDA_TEAM names no kind of team.
  explicit StepLauncher(const cudaDeviceProp& device);

  /// No launch has more blocks.
  [[nodiscard]] int max_blocks() const;
  /// The shape that should finish the call soonest.
  [[nodiscard]] Teams teams_for(const Call& call) const;
  void launch(Call call, long long time_limit, BlockPost* posts, cudaStream_t stream) const;

 private:
  static constexpr int kClusterSizes = 4;

  [[nodiscard]] int shared_bytes(int threads) const;

  int multiprocessors_ = 0;
  /// What a multiprocessor's blocks may use of its shared memory, and what each needs besides its workspace.
  int shared_budget_ = 0, shared_overhead_ = 0;
  /// How many clusters of 2, 4, 8 and 16 blocks the device holds at once.
  std::array<int, kClusterSizes> clusters_{};
  std::optional<TeamKind> preferred_;  ///< For tests and measurements.
};

}  // namespace muslin::gpu
