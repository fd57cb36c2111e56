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

MUSLIN_FN bool spans_substep(const BodyMotion& motion) { return motion.travel.w != 0; }

/// Where a body's origin is when this substep starts.
MUSLIN_FN Vec3<float> body_origin(const Job& job, int body, int substep) {
  const BodyMotion& motion = job.state.motions[body];
  const float share = spans_substep(motion) ? 0 : share_of_step(job.command, substep - 1);
  return spread<float>(motion.start) + spread<float>(motion.travel) * share;
}

/// Adds a force that acts on `body` at `point` for one substep to `load`.
MUSLIN_FN void load_body(const Job& job, int body, BodyLoad& load, int substep, Vec3<float> point,
                         Vec3<float> force) {
  const Vec3<float> mean = force * (1.0F / static_cast<float>(job.command.substeps));
  add_load(load, mean, cross(point - body_origin(job, body, substep), mean));
}

/// Adds a held vertex's pull to the loads of its body and its gripper.
MUSLIN_FN void load_holder(const Job& job, int vertex, int substep, Vec3<float> force) {
  const State& state = job.state;
  const int body = state.anchors[vertex].body;
  const Vec3<float> point = spread<float>(state.position[vertex]);
  if (body > 0) load_body(job, body, state.loads[body], substep, point, force);
  if (job.model.grip_count > 0 && state.grip_of[vertex] >= 0)
    load_body(job, body, state.grips[static_cast<int>(state.grip_of[vertex])].load, substep, point, force);
}

/// Where a node's anchor is when this substep ends.
MUSLIN_FN Vec3<float> anchor_target(const Job& job, int node, int substep) {
  const State& state = job.state;
  const Anchor anchor = state.anchors[node];
  const BodyMotion& motion = state.motions[anchor.body];
  const float of_step = share_of_step(job.command, substep);
  const float share = spans_substep(motion) ? 1 : of_step;
  Vec3<float> local = {anchor.x, anchor.y, anchor.z};
  if (state.anchor_travel != nullptr) local = local + spread<float>(state.anchor_travel[node]) * of_step;
  Vec3<float> turned = rotate(Scalar::load(&motion.orientation), local);
  if (motion.turn.w != 0)
    turned = rotate(turn_about(spread<float>(motion.turn), motion.turn.w * share), turned);
  return spread<float>(motion.start) + spread<float>(motion.travel) * share + turned;
}

/// In leeways: a lag below the first is rounding; of any other, a substep makes up at most the second.
inline constexpr float kNegligibleLag = 1e-3F;
inline constexpr float kCatchUp = 0.25F;
/// A node waits for an anchor that comes back, but goes to meet it no faster than this speed [m/s] plus its
/// lag over this time [s]. Jaws that part would otherwise hit the cloth once more.
inline constexpr float kCatchUpSpeed = 0.15F;
inline constexpr float kCatchUpTime = 0.05F;

/// Moves a node that a body carries as its anchor moves. One that had to yield catches up once it has room.
MUSLIN_FN void follow_body(const Job& job, int node, int substep) {
  const State& state = job.state;
  if (state.anchors[node].body == kFree) return;
  const Vec3<float> target = anchor_target(job, node, substep);
  const Vec3<float> position = spread<float>(state.position[node]);
  const Vec3<float> lag = spread<float>(state.aim[node]) - position;
  const float leeway = state.surfaces[node].leeway;
  Vec3<float> move = target - position;
  if (norm_squared(lag) > kNegligibleLag * kNegligibleLag * leeway * leeway) {
    const float length = norm(lag);
    const float return_of_anchor = max(dot(lag - move, lag) / length, 0.0F);
    const float approach = (kCatchUpSpeed + length / kCatchUpTime) * job.command.substep;
    const float made_up = state.pressed[node] != 0
                              ? 0
                              : min(min(kCatchUp * leeway, return_of_anchor + approach) / length, 1.0F);
    move = move - lag * (1 - made_up);
    if (node < job.model.vertex_count && substep == job.command.substeps - 1) {
      atomic_max(state.control->pin_lag, bits_of(norm_squared(lag)));
    }
  }
  state.pressed[node] = 0;
  Scalar::store(state.aim + node, target);
  Scalar::store(state.move + node, move);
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
/// showed, unless contacts bear it: in a pile, repeating every dip would keep it ringing.
template <class Real>
MUSLIN_FN void predict(const Job& job, int node, int substep) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const Real h = job.command.substep;
  const Vec3<Real> gravity = spread<Real>(job.command.gravity);
  const Vec4<Real> before = L::load(state.acceleration + node);
  const Vec4<Real> velocity = L::load(state.velocity + node);
  const Real falling =
      saturate(dot(before.xyz, gravity) / (norm_squared(gravity) + Real(kTiny))) * (Real(1) - velocity.w);
  const Vec3<Real> acceleration = before.xyz * before.w + gravity * (falling * (Real(1) - before.w));
  const Real mobility = L::load(state.mobility + node);
  L::store(state.move + node, (velocity.xyz + acceleration * h) * (h * mobility));
  for (uint32_t held = lane_bits(mobility == Real(0)); held != 0; held &= held - 1) {
    follow_body(job, node + lowest_bit(held), substep);
  }
  L::store(state.guess + node, L::load(state.move + node).xyz, L::load(state.guess + node).w);
}

/// What is left unbalanced at a pinned vertex is the force on the body that holds it.
template <class Real>
MUSLIN_FN void load_holders(const Job& job, int vertex, int substep, Vec3<Real> force) {
  uint32_t held = lane_bits(Lanes<Real>::load(job.state.mobility + vertex) == Real(0));
  if (held == 0) return;
  Float4 forces[Lanes<Real>::kWidth];
  Lanes<Real>::store(forces, force);
  for (; held != 0; held &= held - 1) {
    const int node = vertex + lowest_bit(held);
    if (job.state.anchors[node].body != kFree)
      load_holder(job, node, substep, spread<float>(forces[node - vertex]));
  }
}

/// Takes velocity from the displacement, not from positions, and carries their rounding error forward:
/// gravity's share of a short substep is about one ulp of a position.
template <class Real>
MUSLIN_FN void commit(const Job& job, int node) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const Real rate = 1.0F / job.command.substep;
  const Vec3<Real> move = L::load(state.move + node).xyz;
  Vec3<Real> velocity = move * rate;
  if (job.model.method == Method::kSprings && node < job.model.vertex_count)
    velocity = velocity + L::load(state.acceleration + node).xyz;  // see solvers/particles.h
  const Vec4<Real> before = L::load(state.velocity + node);
  L::store(state.acceleration + node, (velocity - before.xyz) * rate, L::load(state.acceleration + node).w);
  L::store(state.velocity + node, velocity, before.w);

  const Vec4<Real> position = L::load(state.position + node);
  const Vec3<Real> owed = move + L::load(state.remainder + node).xyz;
  const Vec3<Real> next = position.xyz + owed;
  L::store(state.remainder + node, (owed - (next - position.xyz)) * L::load(state.mobility + node));
  L::store(state.position + node, next, position.w);
}

}  // namespace muslin::MUSLIN_TARGET
