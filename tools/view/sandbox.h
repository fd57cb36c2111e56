#pragma once

#include "tools/common/files.h"
#include "tools/view/window.h"

namespace muslin::tools {

/// A scene's world that a user can pull at and change. It goes on past the scene's duration.
class Sandbox {
 public:
  static constexpr double kStepsPerSecond = 60;

  explicit Sandbox(OpenScene scene);

  /// Its contents have a last body and a last gripper for the mouse.
  [[nodiscard]] const muslin_scene_info& info() const { return scene_.info(); }
  [[nodiscard]] const FrameHandle& frame() const { return frame_; }
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }
  [[nodiscard]] std::string solver() const;
  [[nodiscard]] Warnings take_warnings() { return scene_.take_warnings(); }

  /// The lists that Tuning's indices refer to.
  static std::vector<std::string> solver_choices();
  static std::vector<std::string> fabric_choices();

  /// Throws if the world cannot go on.
  void step();
  /// Keeps the tuning.
  void restart();
  /// If the library refuses a part of it, this throws, and `tuning` tells what holds.
  void tune(const Tuning& wanted);

  /// Takes the cloth around a vertex of the frame.
  void grab(uint32_t vertex);
  void drag_to(const Vector3& point) { goal_ = point; }
  void let_go();

 private:
  [[nodiscard]] muslin_world* world() const { return info().world; }
  [[nodiscard]] muslin_body_id hand_body() const { return bodies_of(*info().contents).back().id; }
  [[nodiscard]] muslin_gripper_id hand_gripper() const { return grippers_of(*info().contents).back().id; }
  [[nodiscard]] muslin_environment environment() const;
  void tune_fabric(const Tuning& wanted);

  OpenScene scene_;
  Tuning own_tuning_, tuning_;
  FrameHandle frame_;
  uint64_t steps_ = 0;
  Vector3 hand_ = Vector3::Zero();
  std::optional<Vector3> goal_;
};

}  // namespace muslin::tools
