// The state of bodies and grippers.
#pragma once

#include "kernels/math/records.h"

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
struct alignas(16) BodyMotion {
  Vec3<float> start, travel;
  Vec3<float> axis;  ///< Of its rotation, in world axes.
  float half_angle;
  bool spans_substep;
  Rotation orientation;  ///< At the start.
};

/// The box around a body's shapes, in its own frame.
struct BodyBounds {
  Vec3<float> low, high;
  bool may_be_far;  ///< Whether it is large, prescribed and rigid.
};

/// A box with nothing in it that a body could touch: see collision/far_bodies.h.
struct Clearing {
  Vec3<float> low, high;
  uint32_t is_far;  ///< Whether the body is in such a box.
  /// During a broad phase: what `is_far` is about to be, and whether a node has a tracking error.
  uint32_t is_clear, lags;
};

/// A wrench or a twist: its linear part, then its angular one.
struct Vec6 {
  Vec3<float> part[2];
};

/// Force, then torque, as means over a step. In fixed point, sums do not depend on their order.
struct FixedWrench {
  long long value[6];
};
inline constexpr double kFixedUnit = 1.0 / 4294967296.0;

/// Along, or about, the three axes of the commanded pose.
struct DriveAxes {
  Vec3<float> stiffness, damping, limit;
};
inline constexpr float kNoDriveLimit = 1e30F;

/// What a body with mass carries from one substep to the next. Pairs of vectors are linear, then angular
/// about the centre of mass.
struct RigidState {
  Vec3<float> position, remainder;  ///< Of the centre of mass, when the substep starts.
  Rotation orientation;
  Vec3<float> velocity, angular_velocity;
  Vec3<float> trend;  ///< See terms/inertia.h.
  uint32_t knows_trend;
  /// The stiffness of its contacts over its inertia in one substep. They soften to keep it under
  /// kMaxCoupling.
  float coupling;
  Vec3<float> impulse[2];   ///< What it has yet to get of the substep before.
  Vec3<float> advanced[2];  ///< What it gets of this substep's, ahead of time.
  float substep;            ///< The length of the one that those are for [s].
};

/// A body that cloth pushes back.
struct RigidBody : RigidState {
  int body;
  int first_shape, end_shape;  ///< As owners.
  float mass, gravity_scale;
  Vec3<float> centre;  ///< In its own frame, like the two tensors.
  Sym3<float> inertia, inverse_inertia;
  DriveAxes drive[2];
  BodyMotion command;

  Rotation next_orientation;
  Vec3<float> next_velocity, next_angular_velocity;
  /// Its mass and its inertia in world axes, with what the axes of its drive that are not at their limit add
  /// to them in this substep.
  Sym3<float> driven_inertia[2];
  Vec3<float> unbalanced[2];  ///< The impulse that a solve for it has left over.
  uint32_t is_engaged;        ///< Whether it touches or holds anything. Known only to step/sleep.h.
  long long coupling_sum;     ///< This substep's, in units of kFixedUnit.
  FixedWrench seen_held, seen_touching;  ///< The parts of its wrenches that have become impulses.
};

enum class GripEnd : int { kHolds, kOpened, kSlipped };

/// What a gripper closes with.
struct GripDesign {
  int body;
  Vec3<float> point;  ///< In that body's frame.
  float radius;
  float stiffness, max_force;  ///< As in Grip.
  uint32_t pad_bit;            ///< As in Topology::pads, or 0.
  int pad_body;
};

/// Around a shape that may be a pad, in its body's frame.
struct PadBox {
  Vec3<float> low, high;
  float margin;
};

/// A gripper in one step.
struct Grip {
  GripDesign design;
  float stiffness;     ///< For each vertex [N/m]; 0 is rigid.
  float max_force;     ///< 0 is no limit.
  float interval = 0;  ///< While it softens [s].
  float wait = 0;      ///< Until the present interval ends [s].
  int intervals_left = 0;
  Vec3<float> pull{};  ///< Smoothed [N].
  GripEnd end = GripEnd::kHolds;
  FixedWrench wrench{}, seen{};
};

}  // namespace muslin
