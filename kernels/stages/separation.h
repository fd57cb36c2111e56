// Corrects the displacements of the rare pairs that the contact force did not keep apart: first by pushing
// them apart, as inelastic impacts, and at last by stopping their vertices for this substep.
#pragma once

#include "kernels/stages/contact.h"

namespace muslin::MUSLIN_TARGET {

inline constexpr int kRoundsBeforePinsYield = 8;
inline constexpr int kPushRounds = 48;

struct PairMotion {
  Gathered<float> x;
  Quad<float> moves;
  float kind, radius, separation, gap;
  Approach approach;
};

MUSLIN_FN PairMotion follow_pair(const State& state, const PairBlock& block, int lane) {
  PairMotion pair{gather_nodes<float>(state.position, block.node, lane),
                  gather_nodes<float>(state.move, block.node, lane).xyz,
                  block.kind[lane],
                  block.radius[lane],
                  block.separation[lane],
                  0,
                  {}};
  pair.gap = closest(pair.x.xyz, pair.kind, block.depth[lane]).distance - pair.radius;
  if (!starts_clear(pair.gap, pair.separation)) return pair;
  const float keep = gap_to_keep(pair.gap, pair.separation);
  pair.approach =
      find_approach(pair.x.xyz, pair.moves, pair.kind, block.depth[lane], pair.radius + keep, keep / 4);
  // Sides that move as one keep their gap, whatever rounding makes of the test.
  const Quad<float> relative = moved(Quad<float>{}, pair.moves, 1.0F);
  if (norm_squared(relative.at[0]) + norm_squared(relative.at[1]) + norm_squared(relative.at[2]) == 0) {
    pair.approach.too_close = false;
  }
  return pair;
}

MUSLIN_COLD bool comes_too_close(const State& state, int pair) {
  return follow_pair(state, state.pairs[pair / kBlock], pair % kBlock).approach.too_close;
}

/// 1 / mass as the pushes see it.
MUSLIN_FN float give_of(const State& state, int node, int round) {
  return state.position[node].w * (round < kRoundsBeforePinsYield ? state.mobility[node] : 1.0F);
}

MUSLIN_FN bool body_moves(const State& state, const PairBlock& block, int lane) {
  for (const auto& nodes : block.node) {
    const int node = nodes[lane];
    if (state.position[node].w == 0 && norm_squared(spread<float>(state.move[node])) > 0) return true;
  }
  return false;
}

/// Leaves in the pair's `force` the push [kg m] that would open it to a safe gap, and marks it active.
MUSLIN_COLD void plan_push(const State& state, int pair, int round, Signals signals) {
  PairBlock& block = state.pairs[pair / kBlock];
  const int lane = pair % kBlock;
  const PairMotion motion = follow_pair(state, block, lane);
  if (!motion.approach.too_close) return;

  if (round >= kPushRounds && body_moves(state, block, lane)) {
    signals.raise(kSqueezed);  // stopping the cloth cannot help against a body that moves
    return;
  }
  const Closest<float>& at = motion.approach.at;
  const float end_gap =
      dot(at.normal, combine(at.weights, moved(motion.x.xyz, motion.moves, 1.0F))) - motion.radius;
  const float safe_gap = max(min(motion.gap, motion.separation) / 2, motion.separation * kLeastGap);
  const float opening = max(safe_gap - end_gap, safe_gap / 4);
  const Vec4<float> give = {
      {give_of(state, block.node[0][lane], round), give_of(state, block.node[1][lane], round),
       give_of(state, block.node[2][lane], round)},
      give_of(state, block.node[3][lane], round)};
  // The floor stops a free vertex from being levered far by a pair that is nearly all pinned.
  const float inverse = max(inverse_mass(at.weights, give), inverse_mass(at.weights, motion.x.w) / 4);
  Scalar::store(block.weights + lane, at.weights.xyz, at.weights.w);
  Scalar::store(block.force + lane, at.normal * (opening / inverse));
  block.normal_stiffness[lane] = 1;
  signals.raise(kTooClose);
}

template <class Real>
MUSLIN_FN void plan_pushes(const State& state, int pair, int round, Signals signals) {
  using L = Lanes<Real>;
  PairBlock& block = state.pairs[pair / kBlock];
  const int lane = pair % kBlock;
  const Quad<Real> x = gather_nodes<Real>(state.position, block.node, lane).xyz;
  const Quad<Real> moves = gather_nodes<Real>(state.move, block.node, lane).xyz;
  const Real kind = L::load(block.kind + lane);
  const Real radius = L::load(block.radius + lane);
  const Closest<Real> nearest = closest(x, kind, L::load(block.depth + lane));
  L::store(block.normal_stiffness + lane, Real(0));
  uint32_t doubtful =
      doubtful_lanes(block, lane, {nearest.normal, nearest.distance - radius},
                     slab_width(x, nearest.normal, kind) - radius, moves, combine(nearest.weights, moves));
  for (; doubtful != 0; doubtful &= doubtful - 1)
    plan_push(state, pair + lowest_bit(doubtful), round, signals);
}

/// Calls visit(body, push) for each push on the vertex.
template <class Visit>
MUSLIN_FN void for_each_push(const State& state, int vertex, const Visit& visit) {
  for (int at = state.incidence_start[vertex]; at < state.incidence_start[vertex + 1]; ++at) {
    const auto entry = static_cast<uint32_t>(state.incidences[at]);
    const PairBlock& block = state.pairs[entry / (4 * kBlock)];
    const uint32_t lane = entry / 4 % kBlock;
    if (block.normal_stiffness[lane] == 0) continue;
    visit(block.body[lane], spread<float>(block.force[lane]) * weight_of(block.weights[lane], entry % 4));
  }
}

/// Moves a vertex by the mean of its pushes, each weighted by its size: their sum would overshoot.
MUSLIN_COLD void apply_pushes(const Job& job, int vertex, int substep, int round) {
  const State& state = job.state;
  float total = 0;
  for_each_push(state, vertex, [&](int, Vec3<float> push) { total += norm(push); });
  if (total == 0) return;
  state.acceleration[vertex].w = 0;  // an impact does not repeat
  if (round >= kPushRounds) {
    state.move[vertex] = {};
    return;
  }
  const float give = give_of(state, vertex, round);
  if (give == 0) return;
  Vec3<float> move = spread<float>(state.move[vertex]);
  const float to_force = -1 / (job.command.substep * job.command.substep);
  for_each_push(state, vertex, [&](int body, Vec3<float> push) {
    const Vec3<float> applied = push * (norm(push) / total);
    move = move + applied * give;
    if (body != 0) load_body(job, body, substep, spread<float>(state.position[vertex]), applied * to_force);
  });
  Scalar::store(state.move + vertex, move);
}

}  // namespace muslin::MUSLIN_TARGET
