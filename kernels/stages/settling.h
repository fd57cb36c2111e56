// The pairs' bookkeeping after the solve: their friction, their loads on bodies, and whether they stayed
// apart.
#pragma once

#include "kernels/stages/contact.h"

namespace muslin::MUSLIN_TARGET {

template <class Real>
MUSLIN_FN void clear_load(const State& state, int pair) {
  store3(state.pair_loads[pair / kBlock].force, pair % kBlock, zero3<Real>());
  store3(state.pair_loads[pair / kBlock].torque, pair % kBlock, zero3<Real>());
}

template <class Real>
MUSLIN_FN void add_pair_load(PairLoads& loads, int lane, Vec3<Real> arm, Vec3<Real> force) {
  store3(loads.force, lane, load3<Real>(loads.force, lane) + force);
  store3(loads.torque, lane, load3<Real>(loads.torque, lane) + cross(arm, force));
}

/// Adds up, for active pairs with a body, exactly the force that the solve put on the cloth.
template <class Real>
MUSLIN_FN void account_loads(const Job& job, const PairBlock& block, PairWork& work, int lane,
                             const Quad<Real>& moves, Vec3<Real> normal, Real normal_stiffness) {
  using L = Lanes<Real>;
  const Gathered<Real> guess = gather_nodes<Real>(job.state.guess, block.node, lane);
  const Vec4<Real> weights = L::load(work.weights + lane);
  const Vec3<Real> corrected = (moves.at[0] - guess.xyz.at[0]) * (guess.w.xyz.x * abs(weights.xyz.x)) +
                               (moves.at[1] - guess.xyz.at[1]) * (guess.w.xyz.y * abs(weights.xyz.y)) +
                               (moves.at[2] - guess.xyz.at[2]) * (guess.w.xyz.z * abs(weights.xyz.z)) +
                               (moves.at[3] - guess.xyz.at[3]) * (guess.w.w * abs(weights.w));
  const Vec3<Real> force = L::load(work.force + lane).xyz;
  const Vec3<Real> on_body =
      select(guess.w.xyz.x > Real(0), -force, force) +
      pair_stiffness(normal, normal_stiffness, L::load(work.tangential_stiffness + lane)) * corrected;
  const Vec3<Real> mean = on_body * Real(1.0F / static_cast<float>(job.command.substeps));
  add_pair_load(job.state.pair_loads[&block - job.state.pairs], lane, L::load(work.arm + lane).xyz, mean);
}

/// Moves what a pair has added up to its shape's load.
MUSLIN_FN void flush_load(const State& state, int pair) {
  const PairBlock& block = state.pairs[pair / kBlock];
  const PairLoads& loads = state.pair_loads[pair / kBlock];
  const int lane = pair % kBlock;
  if (block.body[lane] == 0) return;
  const Vec3<float> force = load3<float>(loads.force, lane);
  if (norm_squared(force) == 0) return;
  add_load(state.loads[block.owner[lane]], force, load3<float>(loads.torque, lane));
  clear_load<float>(state, pair);
}

/// The lanes whose sides are not plainly apart throughout the substep. `guard` and `clearance` are as in
/// PairWork.
template <class Real>
MUSLIN_FN uint32_t doubtful_lanes(const PairBlock& block, int lane, const Vec4<Real>& guard, Real clearance,
                                  const Quad<Real>& moves) {
  const Real kind = Lanes<Real>::load(block.kind + lane);
  const Real separation = Lanes<Real>::load(block.separation + lane);
  const Real least = clearance + min(slab_width(moves, guard.xyz, kind), Real(0));
  return lane_bits(starts_clear(guard.w, separation) &&
                   (least < gap_to_keep(guard.w, separation) || has_dwindled(guard.w, separation)));
}

/// Tells the nodes of pairs that are squeezed this thin, as a share of the separation, not to catch up.
inline constexpr float kPressedGap = 0.55F;

MUSLIN_FN void mark_pressed(const State& state, const PairBlock& block, int lane) {
  for (const auto& nodes : block.node) {
    if (state.mobility[nodes[lane]] == 0) atomic_store(state.pressed[nodes[lane]], 1);
  }
}

/// Keeps each pair's friction for the next substep and its load for the caller. Returns the doubtful lanes.
template <class Real>
MUSLIN_FN uint32_t settle_pairs(const Job& job, int pair) {
  using L = Lanes<Real>;
  PairBlock& block = job.state.pairs[pair / kBlock];
  PairWork& work = job.state.pair_work[pair / kBlock];
  const int lane = pair % kBlock;
  if (lane == 0) fetch_next_pairs(block, work);
  const Quad<Real> moves = gather_nodes<Real>(job.state.move, block.node, lane).xyz;

  const Real normal_stiffness = L::load(work.normal_stiffness + lane);
  const auto active = normal_stiffness > Real(0);
  if (any(active)) {
    const Vec4<Real> normal = L::load(work.normal + lane);
    const Vec3<Real> shift = combine(L::load(work.weights + lane), moves);
    const Contact<Real> contact = contact_of(block, lane, normal.xyz, normal.w, L::load(work.share + lane));
    const Response<Real> response = respond(contact, shift, job.command.contact);
    L::store(block.memory + lane, select(active, response.force.tangential, zero3<Real>()),
             select(active, response.force.normal, Real(0)));
    L::store(block.stop + lane, select(active, response.force.stop, Real(0)));
    L::store(block.sticks + lane, response.sticks);
    for (uint32_t thin = lane_bits(active && normal.w < contact.separation * Real(kPressedGap)); thin != 0;
         thin &= thin - 1) {
      mark_pressed(job.state, block, lane + lowest_bit(thin));
    }
    if (touches_body<Real>(block, lane))
      account_loads(job, block, work, lane, moves, normal.xyz, normal_stiffness);
  } else {
    for (int k = 0; k < L::kWidth; ++k) block.memory[lane + k] = {};
    L::store(block.stop + lane, Real(0));
  }

  return doubtful_lanes(block, lane, L::load(work.guard + lane), L::load(work.clearance + lane), moves);
}

}  // namespace muslin::MUSLIN_TARGET
