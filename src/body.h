// Rigid bodies, and their shapes as the points, edges and triangles that contact works on.
#pragma once

#include <array>
#include <vector>

#include "src/geometry.h"

namespace muslin {

/// Features index `points`, which are in the body's frame. Each is as thick as `radius`.
struct Shape {
  /// Throws if the definition is wrong.
  explicit Shape(const muslin_shape_def& def);

  double radius = 0;
  std::vector<Vector3> points;
  std::vector<Feature> corners, edges, faces;
  bool is_plane = false;  ///< Then its three points span it, with the normal by the right-hand rule.

 private:
  void make_box(const Pose& pose, const Vector3& size);
};

struct Body {
  muslin_body_id id = 0;
  Pose pose, target;
  double friction = 0;
  std::vector<Shape> shapes;
  std::array<double, 6> wrench{};

  /// Where it is after this share of the way to its target.
  [[nodiscard]] Pose pose_at(double share) const;
  /// That way for the kernels, whose coordinates start at `origin`.
  [[nodiscard]] BodyMotion motion(const Vector3& origin) const;
};

}  // namespace muslin
