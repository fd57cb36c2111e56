// The fail-safe corrects the displacements of the rare pairs that neither the contact force nor a shorter
// substep has kept apart. Each round pushes them apart, as inelastic impacts that keep momentum. As the
// rounds go on, it resorts to more:
//   1. pinned vertices yield;
//   2. cloth that is wedged against a body joins its rigid impact zone and moves with it, and so does the
//   cloth that
//      is wedged against that;
//   3. tangles that touch no body join the free zone, which moves with the mean velocity of its members.
// What moves as one cannot cross, so that settles anything that one body can cause. If a second body is in
// the way, the cloth has no room:
//   4. the nodes of moving bodies yield;
//   5. whatever is still in trouble stands still;
//   6. in the last round, everything does.
#pragma once

#include "kernels/collision/broad_phase.h"
#include "kernels/collision/narrow_phase.h"
#include "kernels/math/angles.h"

namespace muslin::MUSLIN_TARGET {

inline constexpr int kNoZone = -1;
inline constexpr int kFreeZone = 0;  ///< Other zones have the number of their body.

MUSLIN_FN bool has_impact_zones(int round) { return round >= kRoundOfImpactZones && round < kRoundOfBodies; }

/// Calls visit(pushes, lane, weight, pair) for each push that the node is part of.
template <class Visit>
MUSLIN_FN void for_each_push(const PairWorkspace& work, int node, const Visit& visit) {
  const auto [begin, end] = work.incidences_of[node];
  for (int at = begin; at < end; ++at) {
    const auto entry = static_cast<uint32_t>(work.incidences[at]);
    const PushBlock& block = work.pushes[entry / (4 * kBlock)];
    const uint32_t lane = entry / 4 % kBlock;
    if (block.is_active[lane] != 0) visit(block, lane, weight_of(block.weights[lane], entry % 4), entry / 4);
  }
}

struct PairMotion {
  AtNodes<float> x;
  Quad<float> u;
  float gap;
  CcdResult result;
};

MUSLIN_COLD PairMotion follow_pair(const State& state, const PairBlock& block, int lane, int round) {
  const float kind = load<float>(block.kind + lane);
  const float contact_distance = block.contact_distance[lane];
  PairMotion pair{gather_nodes<float>(state.position.data, block.node, lane),
                  gather_nodes<float>(state.displacement.data, block.node, lane).xyz,
                  0,
                  {}};
  pair.result.at = closest(pair.x.xyz, kind, block.depth[lane]);
  pair.gap = pair.result.at.distance - block.radius[lane];
  if (!starts_clear(pair.gap, contact_distance)) return pair;

  // Sides that move as one keep their gap, whatever rounding would make of the test.
  if (max_relative_displacement(pair.u, kind) > 0) {
    const float keep = gap_to_keep(pair.gap, contact_distance);
    pair.result = ccd(pair.x.xyz, pair.u, kind, block.depth[lane], block.radius[lane] + keep,
                      min(keep, pair.gap - keep) / 4);
  }
  if (round == 0 && has_dwindled(pair.gap, contact_distance)) pair.result.too_close = true;
  return pair;
}

/// A node's inverse mass as the pushes see it. A body's node that yields counts as a vertex of mean mass. One
/// that stands still never yields, and one with a tracking error is known to have no room.
MUSLIN_FN float give_of(const Model& model, const State& state, int node, int round) {
  if (has_impact_zones(round) && state.impact_zone[node] != kNoZone) return 0;
  if (node < model.vertex_count)
    return state.position[node].inverse_mass * (round < kRoundOfPins ? state.mobility[node] : 1.0F);
  if (round < kRoundOfPins || norm_squared(state.displacement[node].xyz) == 0) return 0;
  const bool yields = round >= kRoundOfBodies || has_tracking_error(model, state, node);
  return yields ? static_cast<float>(model.vertex_count) / model.mass : 0;
}

/// The impact zone that a pair's cloth should be in.
struct ZoneChoice {
  int body;
  bool has_cloth;  ///< All of the pair's cloth is in it already.
  bool has_all;    ///< So is its other side.
};

MUSLIN_FN ZoneChoice choose_zone(const Model& model, const State& state, const PairBlock& block, int lane,
                                 int round) {
  const int own = block.body[lane];
  int latest = own != 0 || round >= kRoundOfFreeZone ? own : kNoZone;
  int earliest = INT32_MAX;
  bool rigid = true;
  for (const auto& nodes : block.node) {
    const int node = nodes[lane];
    if (node < model.vertex_count) {
      latest = state.impact_zone[node] > latest ? state.impact_zone[node] : latest;
      earliest = state.impact_zone[node] < earliest ? state.impact_zone[node] : earliest;
    } else {
      const bool deforms = model.command.shapes_deform && norm_squared(state.anchor_travel[node].xyz) > 0;
      rigid = rigid && !deforms && !has_tracking_error(model, state, node);
    }
  }
  const bool has_cloth = latest != kNoZone && earliest == latest;
  return {latest, has_cloth, has_cloth && rigid && (own == 0 || own == latest)};
}

/// If the pair comes too close, finds the push that would open it to a safe gap.
MUSLIN_COLD void plan_push(const Model& model, State& state, const PairBlock& block, PushBlock& pushes,
                           int lane, int round, Signals signals) {
  const ZoneChoice zone = has_impact_zones(round) ? choose_zone(model, state, block, lane, round)
                                                  : ZoneChoice{kNoZone, false, false};
  if (zone.has_all) return;
  const PairMotion motion = follow_pair(state, block, lane, round);
  if (!motion.result.too_close) return;

  const Closest<float>& at = motion.result.at;
  const float end_gap =
      dot(at.normal, combine(at.weights, moved(motion.x.xyz, motion.u, 1.0F))) - block.radius[lane];
  const float safe_gap =
      max(min(motion.gap, block.contact_distance[lane]) / 2, block.contact_distance[lane] * 2 * kMinGap);
  const float opening = max(safe_gap - end_gap, safe_gap / 4);
  float give[4];
  for (int k = 0; k < 4; ++k) give[k] = give_of(model, state, block.node[k][lane], round);
  // The floor stops a free vertex from being levered far by a pair that is nearly all pinned.
  const float inverse = max(inverse_mass(at.weights, {{give[0], give[1], give[2]}, give[3]}),
                            inverse_mass(at.weights, motion.x.numbers) / 4);
  pushes.is_active[lane] = 1;
  pushes.impact_zone[lane] = zone.body;
  pushes.weights[lane] = at.weights;
  store(pushes.push + lane, at.normal * (opening / inverse));
  signals.raise(kTooClose);
  if (zone.has_cloth && zone.body != kFreeZone &&
      (round >= kRoundOfFreeZone || give[0] + give[1] + give[2] + give[3] == 0))
    signals.raise(kNoRoom);

  const bool cloth_first = block.node[0][lane] < model.vertex_count;
  if (block.body[lane] != 0 && give[cloth_first ? 3 : 0] > 0)
    report(state, kSqueezed, block.node[cloth_first ? 0 : 3][lane]);
}

template <class Real>
MUSLIN_FN void plan_pushes(const Model& model, State& state, const PairBlock& block, PushBlock& pushes,
                           int lane, int round, Signals signals) {
  const Quad<Real> x = gather_nodes<Real>(state.position.data, block.node, lane).xyz;
  const Quad<Real> u = gather_nodes<Real>(state.displacement.data, block.node, lane).xyz;
  const Real kind = load<Real>(block.kind + lane);
  const Real radius = load<Real>(block.radius + lane);
  const Closest<Real> nearest = closest(x, kind, load<Real>(block.depth + lane));
  store(pushes.is_active + lane, Real(0));
  const uint32_t doubtful = doubtful_lanes(block, lane, {nearest.normal, nearest.distance - radius},
                                           clear_distance(x, u, nearest, kind) - radius, u);
  for_each_lane(doubtful, [&](int k) { plan_push(model, state, block, pushes, lane + k, round, signals); });
}

/// Gives a vertex the rigid motion that a body has in this substep.
MUSLIN_FN void join_impact_zone(const Command& command, State& state, int vertex, int substep, int body) {
  state.impact_zone[vertex] = body;
  if (body == kFreeZone) return report(state, kStopped, vertex);
  const BodyMotion& motion = state.motions[body];
  const float fraction = substep_fraction(command, motion);
  const Vec3<float> position = state.position[vertex].xyz;
  const Vec3<float> arm = position - body_origin(command, motion, substep);
  const Vec3<float> u = motion.travel * fraction +
                        (rotate(rotation_about(motion.axis, motion.half_angle * fraction), arm) - arm);
  const float to_force = state.predictor[vertex].mass / (command.substep * command.substep);
  add_force(command, motion, state.wrenches[body], substep, position,
            (state.displacement[vertex].xyz - u) * to_force);
  store(state.displacement + vertex, u);
}

/// The sum of the sizes of a node's pushes, or 0 if it does not give way.
MUSLIN_COLD void add_up_pushes(const Model& model, const State& state, PairWorkspace& work, int node,
                               int round) {
  float total = 0;
  if (give_of(model, state, node, round) > 0) {
    for_each_push(work, node, [&](const PushBlock& block, uint32_t lane, float weight, uint32_t) {
      total += norm(block.push[lane].xyz * weight);
    });
  }
  work.push_totals[node] = total;
}

/// The fraction of a push that is applied. The whole of all of a node's pushes would overshoot, so each
/// counts by its size among them. It is the same for all of the pair's nodes, and so keeps momentum.
MUSLIN_FN float applied_fraction(const PairWorkspace& work, const PairBlock& pairs, const PushBlock& block,
                                 uint32_t lane) {
  float shared = 0;
  float own = 0;
  for (uint32_t k = 0; k < 4; ++k) {
    const float weight = abs(weight_of(block.weights[lane], k));
    const float total = work.push_totals[pairs.node[k][lane]];
    shared += weight * total;
    own += total > 0 ? weight * weight : 0;
  }
  return own * norm(block.push[lane].xyz) / (shared + kTiny);
}

MUSLIN_COLD void apply_pushes(const Model& model, State& state, const ContactCache& contacts,
                              const PairWorkspace& work, int node, int substep, int round) {
  if (round == kRoundOfImpactZones - 1) state.impact_zone[node] = kNoZone;
  if (round == kLastRound) {
    state.displacement[node] = {};
    return;
  }
  const bool is_vertex = node < model.vertex_count;
  // A plane's nodes are part of every vertex's pair, so their lists are walked only if they can yield.
  if (!is_vertex && (round < kRoundOfStopping ? give_of(model, state, node, round) == 0
                                              : norm_squared(state.displacement[node].xyz) == 0))
    return;
  bool involved = false;
  int zone = kNoZone;
  for_each_push(work, node, [&](const PushBlock& block, uint32_t lane, float, uint32_t) {
    involved = true;
    zone = block.impact_zone[lane] > zone ? block.impact_zone[lane] : zone;
  });
  if (!involved) return;
  state.acceleration[node].weight = 0;  // an impact does not repeat
  if (round >= kRoundOfStopping) {
    state.displacement[node] = {};
    if (is_vertex) report(state, kStopped, node);
    return;
  }
  if (is_vertex && state.mobility[node] == 0 && round >= kRoundOfPins) report(state, kPinYielded, node);
  if (is_vertex && has_impact_zones(round) && zone > state.impact_zone[node])
    return join_impact_zone(model.command, state, node, substep, zone);
  const float give = give_of(model, state, node, round);
  if (give == 0) return;

  Vec3<float> pushed = zero3<float>();
  const float to_force = 1 / (model.command.substep * model.command.substep);
  for_each_push(work, node, [&](const PushBlock& block, uint32_t lane, float weight, uint32_t pair) {
    const PairBlock& pairs = contacts.pairs[pair / kBlock];
    const Vec3<float> applied = block.push[lane].xyz * (weight * applied_fraction(work, pairs, block, lane));
    pushed = pushed + applied;
    if (!is_vertex || pairs.body[lane] == 0) return;
    add_force(model.command, state.motions[pairs.body[lane]], state.wrenches[pairs.owner[lane]], substep,
              state.position[node].xyz, applied * -to_force);
  });
  store(state.displacement + node, state.displacement[node].xyz + pushed * give);
  if (state.mobility[node] == 0) state.is_pressed[node] = 1;
}

/// Gives the members of the free zone the mean of their displacements, and ends a phase.
template <class Executor>
MUSLIN_FN void move_free_zone(Executor& executor, Task& task) {
  using Real = typename Executor::Real;
  State& state = task.state;
  const auto sums = sum_terms(executor, task, task.model.vertex_count, [&](int vertex) {
    const auto is_member = load<Real>(state.impact_zone + vertex) == Real(kFreeZone);
    const Real mass = select(is_member, load<Real>(state.predictor + vertex).mass, Real(0));
    const Vec3<Real> u = select(is_member, load<Real>(state.displacement + vertex).xyz, zero3<Real>());
    return Terms<Real, 4>{{u.x * mass, u.y * mass, u.z * mass, mass}};
  });
  const Vec3<float> mean = sums.vector() * (1 / (sums.of[3] + kTiny));
  executor.each(task.model.vertex_count, [&](int vertex) {
    if (state.impact_zone[vertex] == kFreeZone) store(state.displacement + vertex, mean);
  });
  executor.barrier();
}

/// One round. True if no pair needed it, so that the substep can stand.
template <class Executor>
MUSLIN_FN bool run_fail_safe_round(Executor& executor, Task& task, Progress& progress) {
  const int round = progress.round;
  const int substep = progress.substep;
  const Signals signals = timed_signals(executor, task.state, progress);
  executor.each_pack(whole_blocks(progress.pair_count), [&](int pair) {
    plan_pushes<typename Executor::Real>(task.model, task.state, task.contacts.pairs[pair / kBlock],
                                         task.pair_work.pushes[pair / kBlock], pair % kBlock, round, signals);
  });
  const bool clear = check_nodes(executor, task.model, task.state, progress, signals);
  if (!clear && progress.pairs_are_valid) {
    progress.round = signals.raised(kNoRoom) ? kRoundOfBodies : round + 1;
    need_all_incidences(executor, task, progress);
    executor.each(task.model.node_count,
                  [&](int node) { add_up_pushes(task.model, task.state, task.pair_work, node, round); });
    executor.barrier();
    executor.each(task.model.node_count, [&](int node) {
      apply_pushes(task.model, task.state, task.contacts, task.pair_work, node, substep, round);
    });
    executor.barrier();
    if (has_impact_zones(round) && round >= kRoundOfFreeZone) move_free_zone(executor, task);
  }
  executor.lap(kFailSafe);
  return clear;
}

/// True if the substep can stand. If not, it needs a broad phase, has blown up or is out of time.
template <class Executor>
MUSLIN_COLD bool run_fail_safe(Executor& executor, Task& task, Progress& progress) {
  bool clear = false;
  while (!clear && progress.pairs_are_valid) {
    clear = run_fail_safe_round(executor, task, progress);
    if (should_pause(executor, task.state, progress)) break;
  }
  return clear;
}

}  // namespace muslin::MUSLIN_TARGET
