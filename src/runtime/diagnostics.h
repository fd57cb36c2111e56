// What a world tells of itself: its clock, its counts and its warnings.
#pragma once

#include <deque>
#include <string>

#include "src/runtime/device_state.h"

namespace muslin {

/// What there can be warnings about, besides each Trouble.
enum Topic : int { kUnconverged = kTroubleCount, kRetried, kTooLight, kTopicCount };

struct Diagnostics {
  /// Adds what the backend has done since its Control was `before`.
  void count(const DeviceState& device, const Control& before);
  /// Warns of what went wrong in the steps since the last call.
  void report_troubles(DeviceState& device, const Scene& scene);

  void warn(std::string message);
  /// Trouble that goes on is told only once.
  void warn_once(int topic, const std::string& message);

  muslin_world_info totals{};
  std::array<long long, kStageCount> stage_nanoseconds{};
  size_t repeated_warnings = 0;
  std::deque<std::string> warnings;
  std::array<std::optional<double>, kTopicCount> last_seen{};  ///< When each topic last came up [s].
};

}  // namespace muslin
