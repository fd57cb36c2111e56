#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

#include "tools/render/look.h"
#include "tools/render/raster.h"

namespace muslin::tools {

/// Draws in the background: drafts while things move, and the full picture once they have stopped.
class AsyncRenderer {
 public:
  struct Request {
    FrameHandle frame;
    std::shared_ptr<const Look> look;
    Camera camera;
  };

  struct Result {
    std::shared_ptr<const Look> look;
    Image picture;
    std::string failure;  ///< If there is no picture.
  };

  /// Other threads call `wake` when there is a result. The stage must outlive this.
  AsyncRenderer(const Stage& stage, unsigned threads, std::function<void()> wake)
      : stage_(stage), threads_(threads), wake_(std::move(wake)) {}

  /// Call it often, with what should be on show. It gives each result once.
  std::optional<Result> update(const Request& request);

  /// What the last draft took [s].
  [[nodiscard]] double draft_seconds() const { return draft_seconds_; }

 private:
  using Clock = std::chrono::steady_clock;

  struct Job {
    Request request;
    std::shared_ptr<const Drawing> drawing;  ///< Kept for when only the camera moves.
    Result result;
    double arranging_seconds = 0, rendering_seconds = 0;
    std::atomic<bool> is_done = false;
    std::jthread thread;

    /// True once for each result.
    bool collect();
  };

  void begin(Job& job, const Request& request, bool is_draft);

  const Stage& stage_;
  unsigned threads_;
  std::function<void()> wake_;
  double draft_scale_ = 1;  ///< Drafts shrink or grow to fit their time.
  double draft_seconds_ = 0;
  Clock::time_point drafted_;
  Job draft_, final_;
};

}  // namespace muslin::tools
