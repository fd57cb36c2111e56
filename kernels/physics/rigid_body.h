// A body with mass: its drive, and its motion through one substep.
#pragma once

#include "kernels/math/angles.h"

namespace muslin::MUSLIN_TARGET {

/// Applies a tensor that is given in the axes of `frame` to a vector in world axes.
MUSLIN_FN Vec3<float> apply_turned(const SymmetricRecord& tensor, const Quaternion4& frame, Vec3<float> v) {
  return rotate(frame, load_symmetric(tensor) * rotate(inverse(frame), v));
}

MUSLIN_FN Vec3<float> within(Vec3<float> v, const Float4& limit) {
  return {min(max(v.x, -limit.x), limit.x), min(max(v.y, -limit.y), limit.y),
          min(max(v.z, -limit.z), limit.z)};
}

/// What a drive pulls with along or about its own axes, by implicit Euler, so that any stiffness is stable.
/// `error` is what the command will be ahead by if the body stays put, and `rate` is the command's.
/// `coasting` is the body's rate without the drive.
MUSLIN_FN Vec3<float> drive_force(const DriveAxes& drive, Sym3<float> inertia, Vec3<float> error,
                                  Vec3<float> rate, Vec3<float> coasting, float h) {
  const Vec3<float> stiffness = spread<float>(drive.stiffness);
  const Vec3<float> damping = spread<float>(drive.damping);
  const Vec3<float> unanswered = times(stiffness, error - coasting * h) + times(damping, rate - coasting);
  const Sym3<float> resistance = inertia + Sym3<float>{(stiffness * h + damping) * h, {}};
  return within(inertia * solve(resistance, unanswered), drive.limit);
}

/// Sets the velocities that the body has in this substep, and returns its path. `share` is how much of the
/// command's path is over when the substep ends.
MUSLIN_COLD BodyMotion plan_rigid_motion(RigidBody& body, const Command& command, float share) {
  const float h = command.substep;
  const float per_second = 1 / (h * static_cast<float>(command.substeps));
  const Quaternion4 frame = Scalar::load(&body.orientation);
  const Vec3<float> centre = spread<float>(body.centre);
  const Vec3<float> arm = rotate(frame, centre);

  const Quaternion4 goal = turn_about(spread<float>(body.command.turn), body.command.turn.w * share) *
                           Scalar::load(&body.command.orientation);
  const Quaternion4 to_goal = inverse(goal);
  const Vec3<float> goal_arm = rotate(goal, centre);
  const Vec3<float> goal_spin = spread<float>(body.command.turn) * (2 * body.command.turn.w * per_second);
  const Vec3<float> goal_velocity =
      spread<float>(body.command.travel) * per_second + cross(goal_spin, goal_arm);
  const Vec3<float> offset =
      (spread<float>(body.command.start) - spread<float>(body.position)) +
      (spread<float>(body.command.travel) * share + goal_arm - spread<float>(body.remainder));

  Vec3<float> velocity = spread<float>(body.velocity) + spread<float>(body.impulse[0]) * (1 / body.mass) +
                         spread<float>(command.gravity) * (body.gravity_scale * h);
  const float undamped = 1 / (1 + command.air_damping * h);
  velocity = velocity * undamped;
  const Vec3<float> force =
      drive_force(body.drive[0], plus_identity(Sym3<float>{}, body.mass), rotate(to_goal, offset),
                  rotate(to_goal, goal_velocity), rotate(to_goal, velocity), h);
  velocity = velocity + rotate(goal, force) * (h / body.mass);

  Vec3<float> momentum =
      (apply_turned(body.inertia, frame, spread<float>(body.spin)) + spread<float>(body.impulse[1])) *
      undamped;
  const Quaternion4 relative = to_goal * frame;
  const Sym3<float> inertia = upper_half(Mat3<float>{apply_turned(body.inertia, relative, {1, 0, 0}),
                                                     apply_turned(body.inertia, relative, {0, 1, 0}),
                                                     apply_turned(body.inertia, relative, {0, 0, 1})});
  const Vec3<float> torque =
      drive_force(body.drive[1], inertia, -rotation_vector(relative), rotate(to_goal, goal_spin),
                  rotate(to_goal, apply_turned(body.inverse_inertia, frame, momentum)), h);
  momentum = momentum + rotate(goal, torque) * h;

  // With the inertia halfway through the turn, a body that tumbles keeps its energy.
  const Quaternion4 halfway = turn_by(apply_turned(body.inverse_inertia, frame, momentum) * (h / 2)) * frame;
  const Vec3<float> spin = apply_turned(body.inverse_inertia, halfway, momentum);
  const Quaternion4 next = normalised(turn_by(spin * h) * frame);
  Scalar::store(&body.next_velocity, velocity);
  Scalar::store(&body.next_spin, apply_turned(body.inverse_inertia, next, momentum));
  Scalar::store(&body.next_orientation, next.xyz, next.w);

  BodyMotion motion{};
  Scalar::store(&motion.start, spread<float>(body.position) - arm);
  Scalar::store(&motion.travel, velocity * h - (rotate(next, centre) - arm), 1);
  motion.orientation = body.orientation;
  Scalar::store(&motion.turn, spin * (1 / norm(spin)), min(norm(spin) * h / 2, kPi / 2));
  return motion;
}

/// Takes the body to the end of the substep that was planned.
MUSLIN_FN void commit_rigid_motion(RigidBody& body, float h) {
  const Vec3<float> position = spread<float>(body.position);
  const Vec3<float> owed = spread<float>(body.next_velocity) * h + spread<float>(body.remainder);
  Scalar::store(&body.position, position + owed);
  Scalar::store(&body.remainder, owed - (spread<float>(body.position) - position));
  body.velocity = body.next_velocity;
  body.spin = body.next_spin;
  body.orientation = body.next_orientation;
  body.impulse[0] = body.impulse[1] = {};
}

}  // namespace muslin::MUSLIN_TARGET
