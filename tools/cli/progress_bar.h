#pragma once

#include <chrono>

namespace muslin::tools {

/// One line on standard error that redraws itself, if that is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(double duration);

  void update(double time);

  /// Frees the line for other text, until the next update.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  double duration_;
  bool on_terminal_;
  bool showing_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_ = start_;
};

}  // namespace muslin::tools
