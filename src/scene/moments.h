// The moments of solids of uniform density, from which a body's default inertia follows.
#pragma once

#include <span>

#include "src/geometry/mesh.h"

namespace muslin {

/// The integrals of 1, x and x x^T over a volume.
struct Moments {
  static Moments of_capsule(const Vector3& a, const Vector3& b, double radius);
  /// A surface that encloses no volume counts as a shell of this thickness [m].
  static Moments of_mesh(std::span<const Vector3> points, std::span<const Triangle> triangles,
                         double thickness);

  Moments& operator+=(const Moments& other);
  /// About the centroid [m^2].
  [[nodiscard]] Eigen::Matrix3d inertia_per_mass() const;

  double volume = 0;
  Vector3 first = Vector3::Zero();
  Eigen::Matrix3d second = Eigen::Matrix3d::Zero();
};

}  // namespace muslin
