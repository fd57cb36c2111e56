// Where bodies take the nodes that are fixed to them.
#pragma once

#include "kernels/data/wrenches.h"
#include "kernels/math/angles.h"

namespace muslin::MUSLIN_TARGET {

/// Where a point of a body's frame is when this substep ends, or else when it starts.
template <class Real>
MUSLIN_FN Vec3<Real> place_on(const Command& command, const BodyMotion& motion, Vec3<Real> point, int substep,
                              bool at_end = true) {
  const float of_substep = at_end ? 1 : 0;
  const float fraction =
      motion.spans_substep ? of_substep : fraction_of_step(command, at_end ? substep : substep - 1);
  Vec3<Real> arm = rotate(motion.orientation, point);
  if (motion.half_angle != 0) arm = rotate(rotation_about(motion.axis, motion.half_angle * fraction), arm);
  return spread<Real>(motion.start + motion.travel * fraction) + arm;
}

/// The same for a node's anchor.
MUSLIN_FN Vec3<float> anchor_target(const Command& command, const State& state, int node, int substep,
                                    bool at_end = true) {
  const Anchor anchor = state.anchors[node];
  const float of_step = fraction_of_step(command, at_end ? substep : substep - 1);
  const Vec3<float> local =
      command.shapes_deform ? anchor.xyz + state.anchor_travel[node].xyz * of_step : anchor.xyz;
  return place_on(command, state.motions[anchor.body], local, substep, at_end);
}

/// Whether a node ends the substep off its kinematic target.
MUSLIN_FN bool has_tracking_error(const Model& model, const State& state, int node) {
  const Vec3<float> end = state.position[node].xyz + state.displacement[node].xyz;
  return norm(state.kinematic_target[node].xyz - end) >
         kNegligibleTrackingError * model.surfaces[node].margin;
}

}  // namespace muslin::MUSLIN_TARGET
