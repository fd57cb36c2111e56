// What a world is, apart from its backend.
#pragma once

#include <deque>
#include <string>

#include "src/solver_memory.h"

namespace muslin {

/// What the next step has to do first. Each includes those before it.
enum class Stale : int { kNothing, kHolders, kAnchors, kLayout, kStart };

/// What there can be warnings about, besides each Trouble.
enum Topic : int { kUnconverged = kTroubleCount, kRetried, kTooLight, kTopicCount };

/// The part of a world that is on the host.
struct WorldRecord {
  muslin_world_def settings_{};
  Scene scene_;
  uint32_t last_id_ = 0;
  Stale stale_ = Stale::kNothing;
  bool search_due_ = false;           ///< What may touch has changed.
  std::vector<PairMemory> friction_;  ///< On its way from one layout to the next.

  muslin_world_info totals_{};
  size_t repeated_warnings_ = 0;
  std::deque<std::string> warnings_;
  /// When each was last seen [s]. One that goes on is told only once.
  std::array<std::optional<double>, kTopicCount> last_seen_{};
};

struct WorldImage {
  WorldRecord record;
  std::optional<SolverMemory> memory;  ///< Unless the next step lays the world out afresh.
};

}  // namespace muslin
