#pragma once

#include <filesystem>
#include <functional>

#include "tools/render/stage.h"
#include "tools/view/window.h"

namespace muslin::tools {

/// Where a viewer's frames come from.
class Player {
 public:
  virtual ~Player() = default;

  [[nodiscard]] virtual const Stage& stage() const = 0;
  /// The points that the camera should frame at the start.
  [[nodiscard]] virtual std::vector<Vector3> points_to_frame() const = 0;

  /// Sets the controls' first values, and the readout's lists. Until `stop`, any thread may call `wake` to
  /// say that there is a new frame.
  virtual void start(Controls& controls, Readout& readout, std::function<void()> wake) = 0;
  virtual void stop() {}

  /// Obeys the controls, fills in the readout, and gives the frame to show now.
  virtual FrameHandle update(Controls& controls, Readout& readout) = 0;
  /// How long the viewer may wait before it asks again [s].
  [[nodiscard]] virtual double max_wait(const Controls& controls) const = 0;

  virtual void restart(Controls& controls) = 0;
  /// By one frame, forwards (1) or backwards (-1).
  virtual void step(Controls& controls, int direction) = 0;

  /// Returns whether this player's cloth can be dragged.
  virtual bool grab(uint32_t /*vertex*/) { return false; }
  virtual void drag_to(const Vector3& /*point*/) {}
  virtual void let_go() {}
};

/// Simulates on a thread of its own, no faster than the clock.
std::unique_ptr<Player> play_live(OpenScene scene);

/// Plays a run folder over and over. Throws InputError if that is damaged.
std::unique_ptr<Player> play_recording(const std::filesystem::path& folder);

}  // namespace muslin::tools
