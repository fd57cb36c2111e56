// Grippers within a step. A rigid one's vertices are pins. A compliant one's stay free, each on a spring to
// its anchor. Either may slip, and a compliant one may soften and open.
#pragma once

#include "kernels/stages/motion.h"

namespace muslin::MUSLIN_TARGET {

/// A force limit applies to the pull as smoothed over this time [s], so that the jolt of closing on moving
/// cloth does not count as a pull.
inline constexpr float kPullTime = 0.005F;

/// Calls visit(vertex, grip) for each of a pack's vertices that a gripper holds.
template <class Real, class Visit>
MUSLIN_FN void for_each_gripped(const State& state, int vertex, const Visit& visit) {
  for (uint32_t held = lane_bits(Lanes<Real>::load(state.grip_of + vertex) >= Real(0)); held != 0;
       held &= held - 1) {
    const int node = vertex + lowest_bit(held);
    visit(node, state.grips[static_cast<int>(state.grip_of[node])]);
  }
}

/// Before a substep: frees the vertices of grippers that have let go, and aims the others' springs.
template <class Real>
MUSLIN_FN void aim_tethers(const Job& job, int first, int substep) {
  const State& state = job.state;
  for_each_gripped<Real>(state, first, [&](int node, const Grip& grip) {
    if (grip.end != GripEnd::kHolds) {
      state.grip_of[node] = -1;
      state.anchors[node].body = kFree;
      state.mobility[node] = 1;
      state.tethers[node] = {};
    } else if (grip.stiffness > 0) {
      const Vec3<float> span = anchor_target(job, node, substep) - spread<float>(state.position[node]);
      Scalar::store(state.tethers + node, span - spread<float>(state.remainder[node]), grip.stiffness);
    }
  });
}

/// After a substep: what the springs pulled with.
template <class Real>
MUSLIN_FN void load_tethers(const Job& job, int first, int substep) {
  const State& state = job.state;
  for_each_gripped<Real>(state, first, [&](int node, const Grip& grip) {
    if (grip.stiffness == 0) return;
    // Solvers of particles leave the stretch that they used, since contact moves the vertex afterwards.
    const Vec3<float> tether = spread<float>(state.tethers[node]);
    const Vec3<float> stretch = job.model.has_particles ? tether : spread<float>(state.move[node]) - tether;
    load_holder(job, node, substep, stretch * grip.stiffness);
    if (substep == job.command.substeps - 1)
      atomic_max(state.control->pin_lag, bits_of(norm_squared(stretch)));
  });
}

/// After a substep: decides whether the gripper goes on holding, and how stiffly. True if it has
/// slipped or is softening.
MUSLIN_FN bool update_grip(const Command& command, Grip& grip) {
  if (grip.end != GripEnd::kHolds) return false;
  const float h = command.substep;
  const Vec3<float> now = take_new_load(grip.load, grip.seen).part[0] * static_cast<float>(command.substeps);
  const Vec3<float> pull =
      spread<float>(grip.pull) + (now - spread<float>(grip.pull)) * (h / (h + kPullTime));
  Scalar::store(&grip.pull, pull);
  if (grip.max_force > 0 && norm(pull) > grip.max_force) {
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
