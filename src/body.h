// A rigid body that goes where it is told.
#pragma once

#include "src/shape.h"

namespace muslin {

struct Body {
  muslin_body_id id = 0;
  Pose pose, target;
  double friction = 0;
  std::vector<Shape> shapes;
  std::array<double, 6> wrench{};
  bool teleported = false;  ///< Since it was last laid out.

  /// Its way to the target for the kernels, whose coordinates start at `origin`.
  [[nodiscard]] BodyMotion motion(const Vector3& origin) const;
  /// Takes it, and its shapes that deform, this share of the way.
  void advance(double share);
};

}  // namespace muslin
