// The state of bodies and grippers.
#pragma once

#include "kernels/buffers/records.h"

namespace muslin {

/// As muslin_pose, in the world's coordinates.
struct WorldPose {
  double position[3], orientation[4];
};

/// Where a body is told to be when the last two finished steps end, and the step after them. The index is
/// Progress::steps modulo 3.
struct TargetHistory {
  WorldPose after_step[3];
};

/// A body's path through one step or, if it has mass, through the present substep.
struct BodyMotion {
  Float4 start;
  Float4 travel;       ///< w is 1 for a substep's path, else 0.
  Float4 orientation;  ///< At the start; w is the scalar part.
  Float4 turn;         ///< A world axis, and half the angle in w.
};

/// Force, then torque, as means over a step. In fixed point, sums do not depend on their order.
struct BodyLoad {
  long long value[6];
};
inline constexpr double kLoadUnit = 1.0 / 4294967296.0;

/// Along, or about, the three axes of the commanded pose.
struct DriveAxes {
  Float4 stiffness, damping, limit;
};
inline constexpr float kNoDriveLimit = 1e30F;

/// A body that cloth pushes back. Pairs of records are linear, then angular about the centre of mass.
struct RigidBody {
  int body;
  int first_shape, end_shape;  ///< As owners.
  float mass, gravity_scale;
  /// The stiffness of its contacts over its inertia in one substep. They soften to keep it under
  /// kMostCoupling.
  float coupling;
  long long coupling_sum;  ///< This substep's, in units of kLoadUnit.
  Float4 centre;           ///< In its own frame, like the two tensors.
  SymmetricRecord inertia, inverse_inertia;
  DriveAxes drive[2];
  BodyMotion command;

  Float4 position, remainder;  ///< Of the centre of mass, when the substep starts.
  Float4 orientation, velocity, spin;
  Float4 next_orientation, next_velocity, next_spin;
  Float4 impulse[2];                  ///< From the cloth, for this substep.
  Float4 advanced[2];                 ///< What it has had ahead of time.
  BodyLoad seen_held, seen_touching;  ///< The parts of its loads that have become impulses.
};
inline constexpr float kMostCoupling = 0.3F;

inline constexpr int kMostPads = 32;

enum class GripEnd : int { kHolds, kOpened, kSlipped };

/// A gripper in one step.
struct Grip {
  float stiffness;  ///< For each vertex [N/m]; 0 is rigid.
  float max_force;  ///< 0 is no limit.
  float interval;   ///< While it softens [s].
  float wait;       ///< Until the present interval ends [s].
  int intervals_left;
  GripEnd end;
  Float4 pull;  ///< Smoothed [N].
  BodyLoad load, seen;
};

}  // namespace muslin
