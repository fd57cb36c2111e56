#pragma once

#include <optional>

#include "src/io/play/scene_world.h"

namespace muslin::io {

/// Takes a body through its motion file or its moves. The body must outlive it.
class Route {
 public:
  struct State {
    size_t move = 0;                     ///< The first that is not over.
    Pose start;                          ///< Where the move before that one ended.
    std::optional<MoveTargets> targets;  ///< Once it has begun.
  };

  explicit Route(const Body& body) : body_(&body), state_{0, body.motion.pose_at(0), {}} {}

  [[nodiscard]] const State& state() const { return state_; }
  void restore(const State& state) { state_ = state; }

  /// The pose to command for the step from `now` to `end`. Call it before every step, in order.
  Pose advance(const SceneWorld& world, double now, double end);

 private:
  const Body* body_;
  State state_;
};

}  // namespace muslin::io
