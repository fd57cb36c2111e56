// Adds up the wrenches that cloth puts on bodies and grippers.
#pragma once

#include "kernels/data/job.h"
#include "kernels/math/algebra.h"
#include "kernels/math/atomics.h"

namespace muslin::MUSLIN_TARGET {

MUSLIN_FN long long to_fixed(float value) {
  constexpr float kMax = 1e18F;  // keeps the conversion defined in a substep that is about to fail
  return static_cast<long long>(min(max(value * static_cast<float>(1 / kFixedUnit), -kMax), kMax));
}

MUSLIN_FN float from_fixed(long long value) {
  return static_cast<float>(value) * static_cast<float>(kFixedUnit);
}

MUSLIN_FN void add_wrench(FixedWrench& sum, Vec3<float> force, Vec3<float> torque) {
  const float parts[6] = {force.x, force.y, force.z, torque.x, torque.y, torque.z};
  for (int k = 0; k < 6; ++k) atomic_add(sum.value[k], to_fixed(parts[k]));
}

/// What has been added to `total` since the last call with this `seen`.
MUSLIN_FN Vec6 take_new_wrench(const FixedWrench& total, FixedWrench& seen) {
  float added[6];
  for (int k = 0; k < 6; ++k) added[k] = from_fixed(total.value[k] - seen.value[k]);
  seen = total;
  return {{{added[0], added[1], added[2]}, {added[3], added[4], added[5]}}};
}

MUSLIN_FN FixedWrench wrench_of_shapes(const State& state, const RigidBody& body) {
  FixedWrench sum{};
  for (int shape = body.first_shape; shape < body.end_shape; ++shape) {
    for (int k = 0; k < 6; ++k) sum.value[k] += state.wrenches[shape].value[k];
  }
  return sum;
}

/// The fraction of the step that is over when this substep ends.
MUSLIN_FN float fraction_of_step(const Command& command, int substep) {
  return static_cast<float>(substep + 1) / static_cast<float>(command.substeps);
}

/// Where a body's origin is when this substep starts.
MUSLIN_FN Vec3<float> body_origin(const Command& command, const BodyMotion& motion, int substep) {
  const float fraction = motion.spans_substep ? 0 : fraction_of_step(command, substep - 1);
  return motion.start + motion.travel * fraction;
}

/// How much of a body's path one substep covers.
MUSLIN_FN float substep_fraction(const Command& command, const BodyMotion& motion) {
  return motion.spans_substep ? 1 : 1 / static_cast<float>(command.substeps);
}

/// A body's rotation in one substep: the axis times the angle.
MUSLIN_FN Vec3<float> substep_rotation(const Command& command, const BodyMotion& motion) {
  return motion.axis * (2 * motion.half_angle * substep_fraction(command, motion));
}

/// Adds a force that acts on a body at `point` for one substep.
MUSLIN_FN void add_force(const Command& command, const BodyMotion& motion, FixedWrench& sum, int substep,
                         Vec3<float> point, Vec3<float> force) {
  const Vec3<float> mean = force * (1.0F / static_cast<float>(command.substeps));
  add_wrench(sum, mean, cross(point - body_origin(command, motion, substep), mean));
}

/// Adds a held vertex's pull to the wrenches of its body and its gripper.
MUSLIN_FN void pull_holder(const Model& model, State& state, int vertex, int substep, Vec3<float> force) {
  const int body = state.anchors[vertex].body;
  const Vec3<float> point = state.position[vertex].xyz;
  if (body > 0) add_force(model.command, state.motions[body], state.wrenches[body], substep, point, force);
  if (model.grip_count > 0 && state.grip_of[vertex] >= 0)
    add_force(model.command, state.motions[body], state.grips[state.grip_of[vertex]].wrench, substep, point,
              force);
}

/// The force that is left unbalanced at a pinned vertex acts on the body that holds it.
template <class Real>
MUSLIN_FN void pull_holders(const Model& model, State& state, int vertex, int substep, Vec3<Real> force) {
  const uint32_t held = lane_bits(load<Real>(state.mobility + vertex) == Real(0));
  if (held == 0) return;
  Float3 forces[kWidth<Real>];
  store(forces, force);
  for_each_lane(held, [&](int lane) {
    if (state.anchors[vertex + lane].body != kFree)
      pull_holder(model, state, vertex + lane, substep, forces[lane].xyz);
  });
}

template <class Real>
MUSLIN_FN void clear_pair_wrench(ContactCache& contacts, int pair) {
  store3(contacts.wrenches[pair / kBlock].force, pair % kBlock, zero3<Real>());
  store3(contacts.wrenches[pair / kBlock].torque, pair % kBlock, zero3<Real>());
}

template <class Real>
MUSLIN_FN void add_pair_force(ContactCache& contacts, int pair, Vec3<Real> arm, Vec3<Real> force) {
  PairWrenches& sums = contacts.wrenches[pair / kBlock];
  const int lane = pair % kBlock;
  const Vec3<Real> torque = load3<Real>(sums.torque, lane) + cross(arm, force);
  store3(sums.force, lane, load3<Real>(sums.force, lane) + force);
  store3(sums.torque, lane, torque);
}

/// Moves what a pair has added up to its shape's wrench.
MUSLIN_FN void flush_pair_wrench(State& state, ContactCache& contacts, int pair) {
  const PairBlock& block = contacts.pairs[pair / kBlock];
  const PairWrenches& sums = contacts.wrenches[pair / kBlock];
  const int lane = pair % kBlock;
  if (block.body[lane] == 0) return;
  const Vec3<float> force = load3<float>(sums.force, lane);
  if (norm_squared(force) == 0) return;
  add_wrench(state.wrenches[block.owner[lane]], force, load3<float>(sums.torque, lane));
  clear_pair_wrench<float>(contacts, pair);
}

}  // namespace muslin::MUSLIN_TARGET
