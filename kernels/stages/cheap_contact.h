// The cheap contact: vertices are pushed out of bodies, and the marbles around them out of each other. The
// first side of every pair is a vertex; the second is a body's feature, or another vertex in node 1.
//
// Each pair becomes a plane that its vertex must stay behind. In rounds, all pairs that fall short push at
// once. A vertex shares its mass out among them, so that their pushes can be added and keep momentum.
#pragma once

#include "kernels/stages/separation.h"

namespace muslin::MUSLIN_TARGET {

/// Pushes aim a little further than they have to get, so that the rounds end. In shares of the separation:
inline constexpr float kMarbleAim = 1.02F;
inline constexpr float kLeastGapToBody = 0.9F;
/// A gap that is too small from the start opens over this time [s], and by at most this share in a substep.
/// Opening it at once would fling the cloth.
inline constexpr float kOpeningTime = 0.05F;
inline constexpr float kMostOpening = 0.2F;

/// After the first round, only pairs that are not clear push, and by this much more than they would need
/// alone. Sharing out a vertex's mass leaves pushes in different directions short.
inline constexpr float kOverPush = 1.6F;
/// From this round on, marbles that would still overlap go back to where they started the substep.
inline constexpr int kRoundOfMovingBack = 64;
inline constexpr int kLastCheapRound = 96;

/// Finds the planes. Along its normal, a pair should open by the w of `normal`, and must by `clearance`.
template <class Real>
MUSLIN_FN void place_planes(const Job& job, int pair, int round) {
  using L = Lanes<Real>;
  const State& state = job.state;
  PairBlock& block = state.pairs[pair / kBlock];
  PairWork& work = state.pair_work[pair / kBlock];
  const int lane = pair % kBlock;
  const Gathered<Real> x = gather_nodes<Real>(state.position, block.node, lane);
  const Quad<Real> moves = gather_nodes<Real>(state.move, block.node, lane).xyz;
  const Real radius = L::load(block.radius + lane);
  const Real separation = L::load(block.separation + lane);
  const auto marbles = x.w.w > Real(0);

  Closest<Real> nearest = closest_point_triangle(x.xyz, L::load(block.depth + lane),
                                                 is_kind(L::load(block.kind + lane), PairKind::kPointPlane));
  const Real gap = nearest.distance - radius;
  L::store(work.guard + lane, nearest.normal, gap);
  const auto near = !marbles && gap + dot(nearest.normal, combine(nearest.weights, moves)) < separation;
  if (any(near)) {
    const Closest<Real> end = closest_at_end(block, lane, x.xyz, moves);
    nearest = select(near, acting_points(state, block, lane, nearest, end, near), nearest);
  }

  const Real wanted = separation * select(marbles, Real(kMarbleAim), Real(1));
  const Real opening = min(job.command.substep / kOpeningTime, kMostOpening);
  const Real start = nearest.distance - radius;
  Real aim = min(wanted, gap + (wanted - gap) * opening) - start;
  Real least = min(separation * select(marbles, Real(1), Real(kLeastGapToBody)), gap) - start;
  if (job.model.rigid_body_count > 0) {
    const Real shortfall = max(aim - dot(nearest.normal, combine(nearest.weights, moves)), Real(0));
    const Real spared = shortfall * (Real(1) - bearable_share<Real>(state, block, lane));
    aim = aim - spared;
    least = least - spared;
  }
  L::store(work.normal + lane, nearest.normal, aim);
  L::store(work.clearance + lane, least);
  L::store(work.weights + lane, nearest.weights.xyz, nearest.weights.w);
  if (round == 0) L::store(block.memory + lane, zero3<Real>());
}

/// Marks the pairs that fall short as active, and counts them at their vertices. Leaves their sides' relative
/// displacement in `force`, with its part along the normal in w.
template <class Real>
MUSLIN_FN void find_shortfalls(const Job& job, int pair, int round, const Signals& signals) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const PairBlock& block = state.pairs[pair / kBlock];
  PairWork& work = state.pair_work[pair / kBlock];
  const int first = pair % kBlock;
  const Vec3<Real> shift =
      combine(L::load(work.weights + first), gather_nodes<Real>(state.move, block.node, first).xyz);
  const Vec4<Real> normal = L::load(work.normal + first);
  const Real opening = dot(normal.xyz, shift);
  L::store(work.force + first, shift, opening);
  L::store(work.normal_stiffness + first, Real(0));
  const Real needed = round == 0 ? normal.w : L::load(work.clearance + first);
  for (uint32_t left = lane_bits(opening < needed); left != 0; left &= left - 1) {
    const int lane = first + lowest_bit(left);
    const int vertex = block.node[0][lane];
    const int other = block.node[1][lane];
    if (state.mobility[vertex] + state.mobility[other] == 0) continue;
    work.normal_stiffness[lane] = 1;
    atomic_claim(state.particles.crowd[vertex], 1);
    if (block.body[lane] == 0) atomic_claim(state.particles.crowd[other], 1);

    if (round < kLastCheapRound) {
      signals.raise(kTooClose);
    } else {
      report(state, kCrowded, vertex);
    }
  }
}

/// Turns an active pair's `force` into its push [kg m], with Coulomb friction on the sum of its pushes in
/// this substep. w becomes 1 for marbles.
MUSLIN_FN void plan_cheap_push(const Job& job, int pair, int substep, int round) {
  const State& state = job.state;
  PairBlock& block = state.pairs[pair / kBlock];
  PairWork& work = state.pair_work[pair / kBlock];
  const int lane = pair % kBlock;
  if (work.normal_stiffness[lane] == 0) return;
  const int body = block.body[lane];
  float inverse_masses = 0;
  float give = 0;
  for (int side = 0; side < (body == 0 ? 2 : 1); ++side) {
    const int vertex = block.node[side][lane];
    inverse_masses += state.position[vertex].w;
    give += state.move[vertex].w * static_cast<float>(state.particles.crowd[vertex]);
  }
  const float to_force = 1 / (job.command.substep * job.command.substep);
  const float to_memory = inverse_masses * to_force;
  const Vec4<float> normal = Scalar::load(work.normal + lane);
  const Vec4<float> shift = Scalar::load(work.force + lane);
  const Vec4<float> before = Scalar::load(block.memory + lane);

  const float shortfall =
      normal.w - shift.w + (round > 0 ? (kOverPush - 1) * (work.clearance[lane] - shift.w) : 0);
  const float pressure = before.w + shortfall / give * to_memory;
  const Vec3<float> trial = before.xyz - (shift.xyz - normal.xyz * shift.w) * (to_memory / give);
  const float held = min(block.friction[lane] * pressure / norm(trial), 1.0F);
  const Vec3<float> push =
      (normal.xyz * (pressure - before.w) + (trial * held - before.xyz)) * (1 / to_memory);
  Scalar::store(block.memory + lane, trial * held, pressure);
  block.sticks[lane] = held == 1 ? 1 : 0;
  Scalar::store(work.force + lane, push, body == 0 ? 1 : 0);
  if (body == 0) return;
  const Vec3<float> mean = push * (-to_force / static_cast<float>(job.command.substeps));
  const Vec3<float> arm =
      spread<float>(state.position[block.node[0][lane]]) - body_origin(job, body, substep);
  add_pair_load(state.pair_loads[pair / kBlock], lane, arm, mean);
}

MUSLIN_FN void apply_cheap_pushes(const Job& job, int vertex, int substep, int round) {
  const State& state = job.state;
  if (state.particles.crowd[vertex] == 0) return;
  state.particles.crowd[vertex] = 0;
  Vec3<float> push = zero3<float>();
  bool overlaps = false;
  for_each_active_pair(state, vertex, [&](const PairWork& work, uint32_t lane, float weight, uint32_t) {
    push = push + spread<float>(work.force[lane]) * weight;
    overlaps |= work.force[lane].w > 0;
  });
  const Vec4<float> move = Scalar::load(state.move + vertex);
  if (move.w == 0) {
    load_holder(job, vertex, substep, push * (1 / (job.command.substep * job.command.substep)));
  } else {
    const bool goes_back = overlaps && round >= kRoundOfMovingBack;
    Scalar::store(state.move + vertex, goes_back ? zero3<float>() : move.xyz + push * move.w, move.w);
  }
}

/// One phase, before the first round and after every search.
template <class Executor>
MUSLIN_FN void prepare_cheap_contact(Executor& executor, const Job& job, const Progress& progress) {
  const int round = progress.round;
  executor.each_pack(whole_blocks(progress.pair_count),
                     [&](int pair) { place_planes<typename Executor::Real>(job, pair, round); });
  executor.each(job.model.vertex_count, [&](int vertex) { job.state.particles.crowd[vertex] = 0; });
  executor.barrier();
}

/// Ends a round in which find_shortfalls has raised kTooClose.
template <class Executor>
MUSLIN_FN void push_cheaply(Executor& executor, const Job& job, Progress& progress) {
  const int substep = progress.substep;
  const int round = progress.round++;
  executor.each(progress.pair_count, [&](int pair) { plan_cheap_push(job, pair, substep, round); });
  executor.barrier();
  executor.each(job.model.vertex_count, [&](int vertex) { apply_cheap_pushes(job, vertex, substep, round); });
  executor.barrier();
}

}  // namespace muslin::MUSLIN_TARGET
