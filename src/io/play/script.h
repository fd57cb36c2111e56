// What a scene's bodies and grippers do as time passes.
#pragma once

#include "src/io/play/scene_world.h"

namespace muslin::io {

/// How far a body has come through its moves.
struct Route {
  size_t move = 0;                     ///< The first that is not over.
  Pose start;                          ///< Where the move before that one ended.
  std::optional<MoveTargets> targets;  ///< Once it has begun.
};

/// The pose to command for the step from `now` to `end`. Call it before every step, in order.
Pose advance(Route& route, const Body& body, const SceneWorld& world, double now, double end);

/// Closes, thins out, softens or opens the scene's gripper of that index.
void perform(const GripperEvent& event, size_t gripper, const SceneWorld& world, Warnings& warnings);

}  // namespace muslin::io
