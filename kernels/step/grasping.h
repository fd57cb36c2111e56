// Before a step's first substep: grippers close and open as the exchange has ordered, and pads start to push
// the cloth that has come clear of them. The host reads the outcome at its next wait.
#pragma once

#include "kernels/data/signals.h"
#include "kernels/step/grips.h"

namespace muslin::MUSLIN_TARGET {

/// A point in the frame that a body has when the step starts.
MUSLIN_COLD Vec3<float> in_frame_of(const Model& model, const State& state, int body, Vec3<float> point) {
  if (model.rigid_body_of[body] < 0)
    return rotate(inverse(state.motions[body].orientation), point - state.motions[body].start);
  const RigidBody& rigid = state.rigid_bodies[model.rigid_body_of[body]];
  return rotate(inverse(rigid.orientation), (point - rigid.position) - rigid.remainder) + rigid.centre;
}

enum class GripMove { kNone, kClose, kOpen };

/// A gripper that has slipped stays so until it is told to open.
MUSLIN_FN GripMove move_of(const Orders& orders, const Grip& grip, int index) {
  if (!orders.has_grippers || orders.closes(index) == (grip.end != GripEnd::kOpened)) return GripMove::kNone;
  return orders.closes(index) ? GripMove::kClose : GripMove::kOpen;
}

/// Of the grippers that close on a vertex, the last gets it.
MUSLIN_FN void regrasp(const Model& model, State& state, const Orders& orders, int vertex) {
  const int holder = state.grip_of[vertex];
  const bool is_pinned = holder < 0 && state.anchors[vertex].body != kFree;
  const auto [position, inverse_mass] = state.position[vertex];
  if (is_pinned || inverse_mass == 0) return;
  if (holder >= 0 && move_of(orders, state.grips[holder], holder) == GripMove::kOpen)
    let_go(model, state, vertex);
  for (int index = 0; index < model.grip_count; ++index) {
    if (move_of(orders, state.grips[index], index) != GripMove::kClose) continue;
    const GripDesign& design = state.grips[index].design;
    const Vec3<float> anchor = in_frame_of(model, state, design.body, position);
    if (norm_squared(anchor - design.point) > design.radius * design.radius) continue;
    let_go(model, state, vertex);
    state.grip_of[vertex] = index;
    state.anchors[vertex] = {anchor, design.body};
    state.mobility[vertex] = design.stiffness > 0 ? 1 : 0;
    store(state.kinematic_target + vertex, position);
    state.spared[vertex] |= design.pad_bit;
  }
}

/// Whether no triangle around the vertex can touch the pad.
MUSLIN_FN bool is_clear_of_pad(const Model& model, const State& state, const GripDesign& design, int vertex) {
  const Vec3<float> point = in_frame_of(model, state, design.pad_body, state.position[vertex].xyz);
  for (int shape = model.shape_start[design.pad_body]; shape < model.shape_start[design.pad_body + 1];
       ++shape) {
    if ((model.pads[shape] & design.pad_bit) == 0) continue;
    const PadBox& box = state.pad_boxes[shape];
    const Vec3<float> outside = highest(highest(box.low - point, point - box.high), zero3<float>());
    if (norm(outside) < state.pad_room[vertex] + box.margin) return false;
  }
  return true;
}

/// Returns whether a pad has stopped sparing the vertex.
MUSLIN_FN bool unspare(const Model& model, State& state, int vertex) {
  const uint32_t before = state.spared[vertex];
  for (int index = 0; before != 0 && index < model.grip_count; ++index) {
    const GripDesign& design = state.grips[index].design;
    if ((before & design.pad_bit) != 0 && state.grip_of[vertex] != index &&
        is_clear_of_pad(model, state, design, vertex))
      state.spared[vertex] &= ~design.pad_bit;
  }
  return state.spared[vertex] != before;
}

/// Returns whether anything has changed, and ends a phase if anything could.
template <class Executor>
MUSLIN_COLD bool change_grasps(Executor& executor, Job& job, Progress& progress) {
  const Model& model = job.model;
  State& state = job.state;
  const Orders orders = state.control->orders;
  if (model.grip_count == 0 || (!orders.has_grippers && model.pads == nullptr)) return false;
  const Signals signals = next_signals(state, progress);
  executor.each(model.grip_count, [&](int index) {
    const GripMove move = move_of(orders, state.grips[index], index);
    if (move != GripMove::kNone) signals.raise(kStirred);
    if (move == GripMove::kClose && state.grips[index].design.pad_bit != 0) signals.raise(kMissedPair);
  });
  executor.each(model.vertex_count, [&](int vertex) {
    if (orders.has_grippers) regrasp(model, state, orders, vertex);
    if (unspare(model, state, vertex)) signals.raise(kMissedPair);
  });
  executor.barrier();
  if (signals.raised(kMissedPair)) progress.pairs_are_valid = false;
  if (!signals.raised(kStirred) && !signals.raised(kMissedPair)) return false;
  executor.each(model.grip_count, [&](int index) {
    Grip& grip = state.grips[index];
    const GripMove move = move_of(orders, grip, index);
    if (move == GripMove::kOpen) grip.end = GripEnd::kOpened;
    if (move == GripMove::kClose) grip = {grip.design, grip.design.stiffness, grip.design.max_force};
  });
  if (executor.leads()) ++state.control->grasp_changes;
  executor.barrier();
  return true;
}

}  // namespace muslin::MUSLIN_TARGET
