#pragma once

#include <optional>

#include "tools/run/scene_world.h"

namespace muslin::tools {

/// Takes a body through its motion file or its moves. The body must outlive it.
class Route {
 public:
  explicit Route(const Body& body) : body_(&body), start_(body.motion.pose_at(0)) {}

  /// The pose to command for the step from `now` to `end`. Call it before every step, in order.
  Pose advance(const SceneWorld& world, double now, double end);

 private:
  const Body* body_;
  size_t move_ = 0;         ///< The first that is not over.
  Pose start_;              ///< Where the move before that one ended.
  std::optional<Aim> aim_;  ///< Once it has begun.
};

}  // namespace muslin::tools
