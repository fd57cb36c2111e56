// What a body with mass has besides a prescribed one's, and its form for the kernels.
#pragma once

#include <optional>

#include "src/records.h"

namespace muslin {

struct Body;

struct Dynamics {
  /// Throws if the definition is wrong.
  explicit Dynamics(const muslin_body_def& def);

  /// Throws if it is wrong.
  void set_drive(const muslin_drive& drive);
  /// Forgets the impulses that are under way.
  void come_to_rest();

  double mass;
  double gravity_scale;
  Vector3 centre;
  std::optional<Eigen::Matrix3d> inertia;  ///< Without it, that of a box around the shapes.
  /// The least that keeps it stable against the cloth that it holds. See held_cloth.h.
  double least_mass = 0;
  Eigen::Matrix3d least_inertia = Eigen::Matrix3d::Zero();
  RigidBody kept{};  ///< Its drive, motion, coupling and impulses go from step to step.
};

/// Sets the motion in Dynamics::kept from the body's own. `origin` is that of the kernels' coordinates.
void place_rigid_body(Body& body, const Vector3& origin);
/// The caller fills in the indices.
RigidBody rigid_body_of(const Body& body);
/// Takes pose and velocity from the kernels.
void adopt(Body& body, const RigidBody& moved, const Vector3& origin);
/// Moves a body with mass through a step in which it touches nothing.
void coast(Body& body, const muslin_environment& environment, double seconds, int substeps);

}  // namespace muslin
