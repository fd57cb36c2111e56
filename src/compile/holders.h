// Bodies with mass and grippers, to the kernels' records and back. `origin` is that of the kernels'
// coordinates.
#pragma once

#include "kernels/data/bodies.h"
#include "src/scene/scene.h"

namespace muslin {

/// Sets the position and the velocities from the body's own.
void place_rigid_body(RigidState& state, const Body& body, const Vector3& origin);
/// The caller fills in the indices.
RigidBody rigid_body_of(const Body& body, const RigidState& state);
/// Takes the pose and the velocities.
void adopt(Body& body, const RigidState& state, const Vector3& origin);

/// One for each gripper. It allocates nothing.
void write_grips(const Scene& scene, const Vector3& origin, Grip* grips);
/// Takes what steps have made of the grip. Returns true if the gripper held before, and no longer does.
bool adopt(Gripper& gripper, const Grip& grip);

}  // namespace muslin
