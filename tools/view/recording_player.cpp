#include <chrono>

#include "tools/render/montage.h"
#include "tools/view/player.h"

namespace muslin::tools {
namespace {

class RecordingPlayer : public Player {
 public:
  explicit RecordingPlayer(const std::filesystem::path& folder)
      : run_(folder), times_(run_.recording.times()) {}

  [[nodiscard]] const Stage& stage() const override { return run_.stage; }

  [[nodiscard]] std::vector<Vector3> points_to_frame() const override {
    std::vector<Vector3> points;
    for (const double time : spread_sample(times_)) {
      for (const Vector3& point : run_.stage.subject(*run_.at(time))) points.push_back(point);
    }
    return points;
  }

  [[nodiscard]] double max_wait(const Controls& controls) const override {
    return controls.is_paused ? 1 : 0.01;
  }

  void start(Controls& /*controls*/, Readout& readout, std::function<void()> /*wake*/) override {
    readout.frame_count = static_cast<int>(times_.size());
    try {
      readout.warnings = run_.recording.report().second;
    } catch (const InputError& error) {  // a run can be played without its report
      readout.warnings = {error.what()};
    }
  }

  FrameHandle update(Controls& controls, Readout& /*readout*/) override {
    constexpr double kRestAtTheEnd = 1;  // [s]
    const auto now = std::chrono::steady_clock::now();
    controls.frame = std::clamp(controls.frame, 0, static_cast<int>(times_.size()) - 1);
    if (controls.frame != index_ || controls.is_paused || was_paused_) {
      time_ = times_[controls.frame];
    } else {
      time_ += std::chrono::duration<double>(now - last_update_).count();
      if (time_ > times_.back() + kRestAtTheEnd) time_ = times_.front();
      controls.frame = static_cast<int>(std::ranges::upper_bound(times_, time_) - times_.begin()) - 1;
    }
    last_update_ = now;
    was_paused_ = controls.is_paused;
    if (controls.frame != index_) frame_ = run_.recording.frame(controls.frame);
    index_ = controls.frame;
    return frame_;
  }

  void restart(Controls& controls) override {
    controls.frame = 0;
    controls.is_paused = false;
  }

  void step(Controls& controls, int direction) override { controls.frame += direction; }

 private:
  OpenRun run_;
  std::span<const double> times_;
  FrameHandle frame_;
  int index_ = -1;
  double time_ = 0;
  bool was_paused_ = false;
  std::chrono::steady_clock::time_point last_update_;
};

}  // namespace

std::unique_ptr<Player> play_recording(const std::filesystem::path& folder) {
  return std::make_unique<RecordingPlayer>(folder);
}

}  // namespace muslin::tools
