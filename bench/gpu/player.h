// Steps a workload on one backend, as a world alone or as a batch.
#pragma once

#include <vector>

#include "bench/gpu/workload.h"

namespace muslin::bench {

/// The rate at which a simulator gives poses.
inline constexpr double kPoseInterval = 1.0 / 120;

enum class StepCall {
  kEnqueue,   ///< With poses from the host.
  kExchange,  ///< Enqueued, with poses and results in the backend's memory. The bodies stay where they are.
  kStep,      ///< The call that waits.
};

class Player {
 public:
  /// The solver's settings are the snapshot's, unless `solver` is given.
  Player(Workload workload, muslin_backend backend, uint32_t world_count = 1,
         const muslin_world_def* solver = nullptr);

  void advance(double seconds, StepCall call = StepCall::kEnqueue);
  void wait();

  /// At the end of the steps that have been enqueued.
  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] uint32_t vertex_count() const { return vertex_count_; }
  [[nodiscard]] size_t body_count() const { return bodies_.size(); }

  // These wait, and are of the last world.
  [[nodiscard]] muslin_world_info info() const;
  [[nodiscard]] std::vector<float> positions() const;
  [[nodiscard]] Snapshot snapshot() const { return snapshot_of(worlds_.back()); }

 private:
  [[nodiscard]] std::vector<uint32_t> ids_of(muslin_kind kind) const;
  [[nodiscard]] uint32_t vertices_of(muslin_cloth_id cloth) const;
  void* add_buffer(size_t bytes);
  void prepare_exchange();

  Workload workload_;
  std::unique_ptr<muslin_world, void (*)(muslin_world*)> model_{nullptr, muslin_world_destroy};
  std::vector<std::unique_ptr<muslin_buffer, void (*)(muslin_buffer*)>> buffers_;
  std::unique_ptr<muslin_batch, void (*)(muslin_batch*)> batch_{nullptr, muslin_batch_destroy};
  std::vector<muslin_world*> worlds_;
  std::vector<muslin_body_id> bodies_;
  uint32_t vertex_count_ = 0;
  muslin_pose home_{};  ///< Of the first body, without its offset.
  muslin_exchange exchange_{};
  double time_ = 0;
};

}  // namespace muslin::bench
