// Corrects the displacements of the rare pairs that the contact force did not keep apart. Each round pushes
// them apart, as inelastic impacts. As the rounds go on, it resorts to more:
//   1. pinned vertices yield;
//   2. cloth that is wedged against a body moves with it, and so does the cloth that is wedged against that;
//   3. tangles that touch no body stand still, as if the world carried them.
// Each such round hands a vertex to a body later in the list, so they end, and what moves as one cannot
// cross. That settles anything that one body can cause. If a second body is in the way, the cloth has no
// room:
//   4. the nodes of moving bodies yield;
//   5. whatever is still in trouble stands still, at least one more node in each round.
#pragma once

#include "kernels/stages/settling.h"

namespace muslin::MUSLIN_TARGET {

inline constexpr int kRoundOfPins = 6;
inline constexpr int kRoundOfCarrying = 40;
inline constexpr int kRoundOfResting = 96;
inline constexpr int kRoundOfBodies = 1 << 24;  ///< Reached by a jump, on kNoRoom.
inline constexpr int kRoundOfStopping = kRoundOfBodies + 64;

inline constexpr int kNotCarried = -1;

MUSLIN_FN bool carries(int round) { return round >= kRoundOfCarrying && round < kRoundOfBodies; }

struct PairMotion {
  Gathered<float> x;
  Quad<float> moves;
  float gap;
  Approach approach;
};

MUSLIN_COLD PairMotion follow_pair(const State& state, const PairBlock& block, int lane, int round) {
  const float kind = block.kind[lane];
  const float separation = block.separation[lane];
  PairMotion pair{gather_nodes<float>(state.position, block.node, lane),
                  gather_nodes<float>(state.move, block.node, lane).xyz,
                  0,
                  {}};
  pair.approach.at = closest(pair.x.xyz, kind, block.depth[lane]);
  pair.gap = pair.approach.at.distance - block.radius[lane];
  if (!starts_clear(pair.gap, separation)) return pair;

  // Sides that move as one keep their gap, whatever rounding would make of the test.
  if (greatest_relative_move(pair.moves, kind) > 0) {
    const float keep = gap_to_keep(pair.gap, separation);
    pair.approach = find_approach(pair.x.xyz, pair.moves, kind, block.depth[lane], block.radius[lane] + keep,
                                  min(keep, pair.gap - keep) / 4);
  }
  if (round == 0 && has_dwindled(pair.gap, separation)) pair.approach.too_close = true;
  return pair;
}

MUSLIN_FN bool needs_push(const State& state, int pair) {
  return follow_pair(state, state.pairs[pair / kBlock], pair % kBlock, 0).approach.too_close;
}

MUSLIN_FN bool lags(const State& state, int node) {
  const Vec3<float> end = spread<float>(state.position[node]) + spread<float>(state.move[node]);
  return norm(spread<float>(state.aim[node]) - end) > kNegligibleLag * state.surfaces[node].leeway;
}

/// 1 / mass as the pushes see it. A body's node that yields counts as a vertex of mean mass. One that stands
/// still never yields, and one that lags is known to have no room.
MUSLIN_FN float give_of(const Job& job, int node, int round) {
  const State& state = job.state;
  if (carries(round) && state.carrier[node] != kNotCarried) return 0;
  if (node < job.model.vertex_count)
    return state.position[node].w * (round < kRoundOfPins ? state.mobility[node] : 1.0F);
  if (round < kRoundOfPins || norm_squared(spread<float>(state.move[node])) == 0) return 0;
  const bool yields = round >= kRoundOfBodies || lags(state, node);
  return yields ? static_cast<float>(job.model.vertex_count) / job.command.mass : 0;
}

/// The body that a pair's cloth should move with.
struct Carriage {
  int body;
  bool taken;   ///< All of its cloth already does.
  bool as_one;  ///< So does its other side.
};

MUSLIN_FN Carriage carriage_of(const Job& job, const PairBlock& block, int lane, int round) {
  const State& state = job.state;
  const int own = block.body[lane];
  int latest = own != 0 || round >= kRoundOfResting ? own : kNotCarried;
  int earliest = INT32_MAX;
  bool rigid = true;
  for (const auto& nodes : block.node) {
    const int node = nodes[lane];
    if (node < job.model.vertex_count) {
      latest = state.carrier[node] > latest ? state.carrier[node] : latest;
      earliest = state.carrier[node] < earliest ? state.carrier[node] : earliest;
    } else {
      const bool deforms =
          state.anchor_travel != nullptr && norm_squared(spread<float>(state.anchor_travel[node])) > 0;
      rigid = rigid && !deforms && !lags(state, node);
    }
  }
  const bool taken = latest != kNotCarried && earliest == latest;
  return {latest, taken, taken && rigid && (own == 0 || own == latest)};
}

MUSLIN_FN void report(const State& state, Trouble trouble, int vertex) {
  atomic_max(state.control->troubles[trouble], static_cast<uint32_t>(vertex) + 1);
}

/// Leaves in the pair's `force` the push [kg m] that would open it to a safe gap, with the body that
/// could carry it in w, and marks it active.
MUSLIN_COLD void plan_push(const Job& job, int pair, int round, Signals signals) {
  const State& state = job.state;
  const PairBlock& block = state.pairs[pair / kBlock];
  PairWork& work = state.pair_work[pair / kBlock];
  const int lane = pair % kBlock;
  const Carriage carriage =
      carries(round) ? carriage_of(job, block, lane, round) : Carriage{kNotCarried, false, false};
  if (carriage.as_one) return;
  const PairMotion motion = follow_pair(state, block, lane, round);
  if (!motion.approach.too_close) return;

  const Closest<float>& at = motion.approach.at;
  const float end_gap =
      dot(at.normal, combine(at.weights, moved(motion.x.xyz, motion.moves, 1.0F))) - block.radius[lane];
  const float safe_gap =
      max(min(motion.gap, block.separation[lane]) / 2, block.separation[lane] * 2 * kLeastGap);
  const float opening = max(safe_gap - end_gap, safe_gap / 4);
  float give[4];
  for (int k = 0; k < 4; ++k) give[k] = give_of(job, block.node[k][lane], round);
  // The floor stops a free vertex from being levered far by a pair that is nearly all pinned.
  const float inverse = max(inverse_mass(at.weights, {{give[0], give[1], give[2]}, give[3]}),
                            inverse_mass(at.weights, motion.x.w) / 4);
  Scalar::store(work.weights + lane, at.weights.xyz, at.weights.w);
  Scalar::store(work.force + lane, at.normal * (opening / inverse), static_cast<float>(carriage.body));
  work.normal_stiffness[lane] = 1;
  signals.raise(kTooClose);
  if (carriage.taken && (round >= kRoundOfResting || give[0] + give[1] + give[2] + give[3] == 0))
    signals.raise(kNoRoom);

  const bool cloth_first = block.node[0][lane] < job.model.vertex_count;
  if (block.body[lane] != 0 && give[cloth_first ? 3 : 0] > 0)
    report(state, kSqueezed, block.node[cloth_first ? 0 : 3][lane]);
}

template <class Real>
MUSLIN_FN void plan_pushes(const Job& job, int pair, int round, Signals signals) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const PairBlock& block = state.pairs[pair / kBlock];
  PairWork& work = state.pair_work[pair / kBlock];
  const int lane = pair % kBlock;
  const Quad<Real> x = gather_nodes<Real>(state.position, block.node, lane).xyz;
  const Quad<Real> moves = gather_nodes<Real>(state.move, block.node, lane).xyz;
  const Real kind = L::load(block.kind + lane);
  const Real radius = L::load(block.radius + lane);
  const Closest<Real> nearest = closest(x, kind, L::load(block.depth + lane));
  L::store(work.normal_stiffness + lane, Real(0));
  uint32_t doubtful = doubtful_lanes(block, lane, {nearest.normal, nearest.distance - radius},
                                     clear_distance(x, moves, nearest, kind) - radius, moves);
  for (; doubtful != 0; doubtful &= doubtful - 1) plan_push(job, pair + lowest_bit(doubtful), round, signals);
}

/// Gives a vertex the rigid motion that a body has in this substep.
MUSLIN_FN void carry(const Job& job, int vertex, int substep, int body) {
  const State& state = job.state;
  const BodyMotion& motion = state.motions[body];
  const float share = spans_substep(motion) ? 1 : 1 / static_cast<float>(job.command.substeps);
  const Vec3<float> position = spread<float>(state.position[vertex]);
  const Vec3<float> arm = position - body_origin(job, body, substep);
  const Vec3<float> move = spread<float>(motion.travel) * share +
                           (rotate(turn_about(spread<float>(motion.turn), motion.turn.w * share), arm) - arm);
  const float to_force = state.guess[vertex].w / (job.command.substep * job.command.substep);
  load_body(job, body, state.loads[body], substep, position,
            (spread<float>(state.move[vertex]) - move) * to_force);
  Scalar::store(state.move + vertex, move);
  state.carrier[vertex] = body;
  if (body == 0) report(state, kStopped, vertex);
}

/// Moves a node by the mean of its pushes, each weighted by its size: their sum would overshoot.
MUSLIN_COLD void apply_pushes(const Job& job, int node, int substep, int round) {
  const State& state = job.state;
  if (round == kRoundOfCarrying - 1) state.carrier[node] = kNotCarried;
  const bool is_vertex = node < job.model.vertex_count;
  // A plane's nodes are part of every vertex's pair, so their lists are walked only if they can yield.
  if (!is_vertex && (round < kRoundOfStopping ? give_of(job, node, round) == 0
                                              : norm_squared(spread<float>(state.move[node])) == 0))
    return;
  bool involved = false;
  float total = 0;
  float carrier = kNotCarried;
  for_each_active_pair(state, node, [&](const PairWork& work, uint32_t lane, float weight, uint32_t) {
    involved = true;
    total += norm(spread<float>(work.force[lane]) * weight);
    carrier = max(carrier, work.force[lane].w);
  });
  if (!involved) return;
  state.acceleration[node].w = 0;  // an impact does not repeat
  if (round >= kRoundOfStopping) {
    state.move[node] = {};
    if (is_vertex) report(state, kStopped, node);
    return;
  }
  if (is_vertex && state.mobility[node] == 0 && round >= kRoundOfPins) report(state, kPinYielded, node);
  if (is_vertex && carries(round) && static_cast<int>(carrier) > state.carrier[node]) {
    return carry(job, node, substep, static_cast<int>(carrier));
  }
  const float give = give_of(job, node, round);
  if (give == 0) return;

  Vec3<float> pushed = zero3<float>();
  const Vec3<float> position = spread<float>(state.position[node]);
  const float to_force = 1 / (job.command.substep * job.command.substep);
  for_each_active_pair(state, node, [&](const PairWork& work, uint32_t lane, float weight, uint32_t entry) {
    const PairBlock& block = pairs_of(state, entry);
    const Vec3<float> push = spread<float>(work.force[lane]) * weight;
    const Vec3<float> applied = push * (norm(push) / total);
    pushed = pushed + applied;
    if (is_vertex && block.body[lane] != 0)
      load_body(job, block.body[lane], state.loads[block.owner[lane]], substep, position,
                applied * -to_force);
  });
  Scalar::store(state.move + node, spread<float>(state.move[node]) + pushed * give);
  if (state.mobility[node] == 0) state.pressed[node] = 1;
}

}  // namespace muslin::MUSLIN_TARGET
