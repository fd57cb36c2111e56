// The two ends of a substep: the first guess of each node's displacement, and moving it there.
//
// Like all stages over packs, these take the index of the first of Lanes<Real>::kWidth elements.
#pragma once

#include "kernels/math/angles.h"
#include "kernels/stages/shared_memory.h"

namespace muslin::MUSLIN_TARGET {

/// The share of the step that is over when this substep ends.
MUSLIN_FN float share_of_step(const Command& command, int substep) {
  return static_cast<float>(substep + 1) / static_cast<float>(command.substeps);
}

MUSLIN_FN Vec3<float> body_origin(const BodyMotion& motion, float share) {
  return spread<float>(motion.start) + spread<float>(motion.travel) * share;
}

/// Adds to a body's load a force that acts at `point` for one substep.
MUSLIN_FN void load_body(const Job& job, int body, int substep, Vec3<float> point, Vec3<float> force) {
  const Vec3<float> arm =
      point - body_origin(job.state.motions[body], share_of_step(job.command, substep - 1));
  const Vec3<float> mean = force * (1.0F / static_cast<float>(job.command.substeps));
  add_load(job.state.loads[body], mean, cross(arm, mean));
}

/// Sends a node that a body carries to its place at the end of the substep.
MUSLIN_FN void follow_body(const Job& job, int node, float share) {
  const State& state = job.state;
  const Anchor anchor = state.anchors[node];
  if (anchor.body == kFree) return;
  const BodyMotion& motion = state.motions[anchor.body];
  const Vec3<float> at_start =
      rotate(spread<float>(motion.orientation), motion.orientation.w, {anchor.x, anchor.y, anchor.z});
  const Vec3<float> target =
      body_origin(motion, share) + rotate_about(spread<float>(motion.turn), motion.turn.w * share, at_start);
  Scalar::store(state.move + node, target - spread<float>(state.position[node]));
}

/// Whether a node ends the substep outside the tube that the last search assumed for it, or is not finite.
/// `covered` is the share of the search's horizon that is then over.
template <class Real>
MUSLIN_FN auto has_strayed(const State& state, int node, float covered, float share_of_leeway) {
  using L = Lanes<Real>;
  const Vec4<Real> start = L::load(state.searched_at + node);
  const Vec3<Real> off = (L::load(state.position + node).xyz - start.xyz) + L::load(state.move + node).xyz -
                         L::load(state.travel + node).xyz * Real(covered);
  const Real leeway = start.w * Real(share_of_leeway);
  return !(norm_squared(off) <= leeway * leeway);
}

/// Guesses that each vertex keeps its acceleration. Sweeps that stop early then leave no false inertia
/// and no false weight, only a slight delay in the forces. Where that delay would be unstable (see
/// physics/convergence.h), the guess repeats only a share, and of the rest as much of gravity as the vertex
/// showed.
template <class Real>
MUSLIN_FN void predict(const Job& job, int node, int substep) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const Real h = job.command.substep;
  const Vec3<Real> gravity = spread<Real>(job.command.gravity);
  const Vec4<Real> before = L::load(state.acceleration + node);
  const Real falling = saturate(dot(before.xyz, gravity) / (norm_squared(gravity) + Real(kTiny)));
  const Vec3<Real> acceleration = before.xyz * before.w + gravity * (falling * (Real(1) - before.w));
  const Real mobility = L::load(state.mobility + node);
  L::store(state.move + node, (L::load(state.velocity + node).xyz + acceleration * h) * (h * mobility));
  for (uint32_t held = lane_bits(mobility == Real(0)); held != 0; held &= held - 1) {
    follow_body(job, node + lowest_bit(held), share_of_step(job.command, substep));
  }
  L::store(state.guess + node, L::load(state.move + node).xyz, L::load(state.guess + node).w);
}

/// Takes velocity from the displacement, not from positions, and carries their rounding error forward:
/// gravity's share of a short substep is about one ulp of a position.
template <class Real>
MUSLIN_FN void commit(const Job& job, int node) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const Real rate = 1.0F / job.command.substep;
  const Vec3<Real> move = L::load(state.move + node).xyz;
  const Vec3<Real> velocity = move * rate;
  L::store(state.acceleration + node, (velocity - L::load(state.velocity + node).xyz) * rate,
           L::load(state.acceleration + node).w);
  L::store(state.velocity + node, velocity);

  const Vec4<Real> position = L::load(state.position + node);
  const Vec3<Real> owed = move + L::load(state.remainder + node).xyz;
  const Vec3<Real> next = position.xyz + owed;
  L::store(state.remainder + node, (owed - (next - position.xyz)) * L::load(state.mobility + node));
  L::store(state.position + node, next, position.w);
}

}  // namespace muslin::MUSLIN_TARGET
