// What follows the solve for pairs: their history and their wrenches, and the proof that they stayed apart.
#pragma once

#include "kernels/assembly/contact.h"
#include "kernels/collision/fail_safe.h"

namespace muslin::MUSLIN_TARGET {

/// Exactly the opposite of the force that the solve put on the cloth, for active pairs with a body.
template <class Real>
MUSLIN_FN Vec3<Real> force_on_body(const State& state, const PairBlock& block, const PairWork& work, int lane,
                                   const Quad<Real>& u, Vec3<Real> normal, Real normal_stiffness) {
  const auto [predicted, masses] = gather_nodes<Real>(state.predictor.data, block.node, lane);
  const Vec4<Real> weights = load<Real>(work.weights + lane);
  const Vec3<Real> corrected = (u.at[0] - predicted.at[0]) * (masses.xyz.x * abs(weights.xyz.x)) +
                               (u.at[1] - predicted.at[1]) * (masses.xyz.y * abs(weights.xyz.y)) +
                               (u.at[2] - predicted.at[2]) * (masses.xyz.z * abs(weights.xyz.z)) +
                               (u.at[3] - predicted.at[3]) * (masses.w * abs(weights.w));
  const Vec3<Real> force = load<Real>(work.force + lane).xyz;
  return select(masses.xyz.x > Real(0), -force, force) +
         pair_hessian(normal, normal_stiffness, load<Real>(work.tangential_stiffness + lane)) * corrected;
}

/// Returns the lanes that need CCD.
template <class Real>
MUSLIN_FN uint32_t update_history(const Command& command, State& state, ContactCache& contacts,
                                  const PairWork& work, int pair) {
  PairBlock& block = contacts.pairs[pair / kBlock];
  const int lane = pair % kBlock;
  if (lane == 0) prefetch_next_pairs(block, work);
  const Quad<Real> u = gather_nodes<Real>(state.displacement.data, block.node, lane).xyz;

  const Real normal_stiffness = load<Real>(work.normal_stiffness + lane);
  const auto active = normal_stiffness > Real(0);
  if (any(active)) {
    const Axis<Real> axis = load<Real>(work.axis + lane);
    Contact<Real> contact = contact_of(block, lane, axis, load<Real>(work.stiffness_fraction + lane));
    if (command.solves_bodies)
      contact.core = {load<Real>(work.core_force + lane), load<Real>(work.core_stiffness + lane)};
    const bool with_body = touches_body<Real>(block, lane);
    Vec3<Real> shift = combine(load<Real>(work.weights + lane), u);
    if (with_body) shift = shift + load<Real>(work.rolling + lane).xyz;
    const Response<Real> response = respond(contact, shift, contact_law(command));
    store(block.force + lane, select(active, response.force.tangential, zero3<Real>()),
          select(active, response.force.normal, Real(0)));
    store(block.multiplier + lane, select(active, response.force.multiplier, Real(0)));
    store(block.sticks + lane, response.sticks);
    for_each_lane(lane_bits(active && axis.gap < contact.contact_distance * Real(kPressedGap)), [&](int k) {
      for (const auto& nodes : block.node) {
        if (state.mobility[nodes[lane + k]] == 0) atomic_store(state.is_pressed[nodes[lane + k]], 1);
      }
    });
    if (with_body) {
      const Vec3<Real> force = force_on_body(state, block, work, lane, u, axis.normal, normal_stiffness);
      add_pair_force(contacts, pair, load<Real>(work.arm + lane).xyz,
                     force * Real(1.0F / static_cast<float>(command.substeps)));
    }
  } else {
    for (int k = 0; k < kWidth<Real>; ++k) block.force[lane + k] = {};
    store(block.multiplier + lane, Real(0));
  }
  return doubtful_lanes(block, lane, load<Real>(work.separating_axis + lane),
                        load<Real>(work.clearance + lane), u);
}

/// Ends a substep whose solve has used evaluate_pairs. True if it can stand; if not, it needs a broad phase,
/// has blown up or is out of time.
template <class Executor>
MUSLIN_FN bool keep_pairs_apart(Executor& executor, Task& task, Progress& progress, bool is_after_solve) {
  bool clear = false;
  if (is_after_solve) {
    const Signals signals = next_signals(task.state, progress);
    executor.each_pack(whole_blocks(progress.pair_count), [&](int pair) {
      const uint32_t doubtful = update_history<typename Executor::Real>(
          task.model.command, task.state, task.contacts, task.pair_work.blocks[pair / kBlock], pair);
      for_each_lane(doubtful, [&](int k) {
        if (follow_pair(task.state, task.contacts.pairs[pair / kBlock], pair % kBlock + k, 0)
                .result.too_close)
          signals.raise(kTooClose);
      });
    });
    clear = check_nodes(executor, task.model, task.state, progress, signals);
    executor.lap(kContact);
  }
  while (!clear && progress.pairs_are_valid) {
    clear = run_fail_safe_round(executor, task, progress);
    if (should_pause(executor, task.state, progress)) break;
  }
  return clear;
}

}  // namespace muslin::MUSLIN_TARGET
