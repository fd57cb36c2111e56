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

struct Machine {
  muslin_backend backend;
  uint32_t thread_count = 0;  ///< As in muslin_world_def.
};

class Player {
 public:
  /// The solver's settings are the snapshot's, unless `solver` is given.
  Player(Workload workload, Machine machine, uint32_t world_count = 1,
         const muslin_world_def* solver = nullptr);

  void advance(double seconds, StepCall call = StepCall::kEnqueue);
  void wait();

  /// Resets the last `count` worlds of a batch, and gives each a fabric that no world has had.
  void reset_with_new_fabrics(uint32_t count);

  /// At the end of the steps that have been enqueued.
  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] uint32_t vertex_count() const { return vertex_count_; }
  [[nodiscard]] size_t body_count() const { return bodies_.size(); }

  // These wait, and are of the last world.
  [[nodiscard]] muslin_world_info info() const { return info_of(worlds_.back()); }
  [[nodiscard]] std::vector<float> positions() const { return positions_of(worlds_.back()); }
  [[nodiscard]] Snapshot snapshot() const { return snapshot_of(worlds_.back()); }

  /// Waits, and is of the first world, which is reset only when all are.
  [[nodiscard]] StageTimes stage_seconds() const { return stage_seconds_of(worlds_.front()); }

 private:
  void* add_buffer(size_t bytes);
  void prepare_exchange();

  Workload workload_;
  World model_{nullptr, muslin_world_destroy};
  std::vector<std::unique_ptr<muslin_buffer, void (*)(muslin_buffer*)>> buffers_;
  std::unique_ptr<muslin_batch, void (*)(muslin_batch*)> batch_{nullptr, muslin_batch_destroy};
  std::vector<muslin_world*> worlds_;
  std::vector<double> delays_;  ///< How far each world's clock is behind `time_`, through resets [s].
  std::vector<muslin_cloth_id> cloths_;
  std::vector<muslin_body_id> bodies_;
  uint32_t vertex_count_ = 0;
  muslin_pose home_{};  ///< Of the first body, without its offset.
  muslin_exchange exchange_{};
  double start_time_ = 0;
  double time_ = 0;
  uint32_t fabrics_given_ = 0;
};

}  // namespace muslin::bench
