#pragma once

#include "tools/run/simulation.h"
#include "tools/view/window.h"

namespace muslin::tools {

/// A scene's world that a user can pull at and change. It goes on past the scene's duration.
class Sandbox {
 public:
  static constexpr double kStepsPerSecond = 60;

  /// Throws InputError for whatever the library refuses.
  explicit Sandbox(Scene scene);

  /// With a last body and a last gripper for the mouse.
  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const std::shared_ptr<const Frame>& frame() const { return frame_; }
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }
  [[nodiscard]] std::string solver() const { return simulation_->statistics().solver; }
  [[nodiscard]] Warnings take_warnings() { return simulation_->take_warnings(); }

  /// What Tuning's choices count.
  static std::vector<std::string> solver_choices();
  static std::vector<std::string> fabric_choices();

  /// Throws if the world cannot go on.
  void step();
  /// The tuning stays.
  void restart();
  /// If the library refuses a part of it, this throws, and `tuning` tells what holds.
  void tune(const Tuning& wanted);

  /// Takes the cloth around a vertex of the frame.
  void grab(uint32_t vertex);
  void drag_to(const Vector3& point) { goal_ = point; }
  void let_go();

 private:
  [[nodiscard]] muslin_world* world() const { return simulation_->world().get(); }
  void tune_fabric(const Tuning& wanted);

  Scene scene_;  ///< As tuned.
  std::vector<muslin_fabric> own_fabrics_;
  std::vector<Panels> own_panels_;
  Tuning own_tuning_, tuning_;
  std::unique_ptr<Simulation> simulation_;
  std::shared_ptr<const Frame> frame_;
  uint64_t steps_ = 0;
  Vector3 hand_ = Vector3::Zero();
  std::optional<Vector3> goal_;
};

}  // namespace muslin::tools
