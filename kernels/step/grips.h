// Grippers within a step. A rigid one's vertices are pins. A compliant one's stay free, each attached to its
// anchor by a spring. Either may slip, and a compliant one may soften and open.
#pragma once

#include "kernels/step/motion.h"

namespace muslin::MUSLIN_TARGET {

/// Calls visit(vertex, grip) for each of a pack's vertices that a gripper holds.
template <class Real, class Visit>
MUSLIN_FN void for_each_gripped(const State& state, int first, const Visit& visit) {
  for_each_lane(lane_bits(load<Real>(state.grip_of + first) >= Real(0)),
                [&](int lane) { visit(first + lane, state.grips[state.grip_of[first + lane]]); });
}

MUSLIN_FN void let_go(const Model& model, State& state, int vertex) {
  state.grip_of[vertex] = -1;
  state.anchors[vertex] = {{}, kFree};
  state.mobility[vertex] = 1;
  state.attachments[vertex] = {};
  if (!model.command.is_implicit) state.expected_yield[vertex] = {};
}

/// Between substeps: frees the vertices of grippers that have let go. It places the others' attachments,
/// unless the step is over.
template <class Real>
MUSLIN_FN void place_attachments(const Model& model, State& state, int first, int substep) {
  for_each_gripped<Real>(state, first, [&](int node, const Grip& grip) {
    if (grip.end != GripEnd::kHolds) {
      let_go(model, state, node);
    } else if (grip.stiffness > 0 && substep < model.command.substeps) {
      const Vec3<float> span = anchor_target(model.command, state, node, substep) - state.position[node].xyz;
      state.attachments[node] = {span - state.remainder[node].xyz, grip.stiffness};
    }
  });
}

/// After a substep: adds the attachments' pull to the wrenches.
template <class Real, class Solver>
MUSLIN_FN void pull_grippers(const Model& model, State& state, int first, int substep) {
  for_each_gripped<Real>(state, first, [&](int node, const Grip& grip) {
    if (grip.stiffness == 0) return;
    const Vec3<float> stretch = Solver::attachment_stretch(state, node);
    pull_holder(model, state, node, substep, stretch * grip.stiffness);
    if (substep == model.command.substeps - 1)
      atomic_max(state.control->tracking_error, bits_of(norm_squared(stretch)));
  });
}

/// After a substep: decides whether the gripper goes on holding, and how stiffly. True if it has
/// slipped or is softening.
MUSLIN_FN bool update_grip(const Command& command, Grip& grip) {
  if (grip.end != GripEnd::kHolds) return false;
  const float h = command.substep;
  const Vec3<float> now =
      take_new_wrench(grip.wrench, grip.seen).part[0] * static_cast<float>(command.substeps);
  grip.pull = grip.pull + (now - grip.pull) * (h / (h + kPullTime));
  if (grip.max_force > 0 && norm(grip.pull) > grip.max_force) {
    grip.end = GripEnd::kSlipped;
    return true;
  }
  if (grip.intervals_left == 0) return false;
  for (grip.wait -= h; grip.wait < h / 2 && grip.intervals_left > 0; grip.wait += grip.interval) {
    grip.stiffness /= 10;
    if (--grip.intervals_left == 0) grip.end = GripEnd::kOpened;
  }
  return true;
}

}  // namespace muslin::MUSLIN_TARGET
