#pragma once

#include "tools/render/viewpoint.h"
#include "tools/view/player.h"

namespace muslin::tools {

/// What the mouse does: it drags cloth, or else moves the camera.
class Pointer {
 public:
  /// Both must outlive this.
  Pointer(Player& player, Viewpoint& view) : player_(player), view_(view) {}

  /// `frame` is what `camera` shows. Null keeps the cloth from being grabbed.
  void handle(const InputEvent& event, const Camera& camera, const muslin_frame* frame);

  /// Ends a drag, an orbit or a pan.
  void release();

 private:
  enum class Task { kNone, kOrbit, kPan, kDrag };

  bool try_to_grab(const Camera& camera, const muslin_frame& frame);
  void move_to(double x, double y, const Camera& camera);

  Player& player_;
  Viewpoint& view_;
  Task task_ = Task::kNone;
  double x_ = 0, y_ = 0;
  double depth_ = 0;                  ///< Of the grabbed vertex, from the target towards the eye.
  Vector3 offset_ = Vector3::Zero();  ///< From the mouse to that vertex.
};

}  // namespace muslin::tools
