// Cloth that lies still goes to sleep, all of a world's at once. Its vertices and pairs then stay exactly as
// they are, and so do the loads on bodies and grippers. Bodies go on moving and are still searched for, and
// the cloth wakes in the substep in which a moving one enters the list of pairs, before it can touch.
#pragma once

#include "kernels/stages/motion.h"

namespace muslin::MUSLIN_TARGET {

/// Cloth is calm while every vertex ends each step this close to where the calm began [m], and this slow
/// [m/s].
inline constexpr float kCalmDistance = 2e-5F;
inline constexpr float kCalmSpeed = 5e-3F;

/// Ends the calm when the step ends, whatever the vertices do.
MUSLIN_FN void disturb(const State& state) { state.rested_at->w = 0; }

/// After a step's last substep. It leaves its last phase open.
template <class Executor>
MUSLIN_FN void watch_calm(Executor& executor, const Job& job, Progress& progress) {
  using Real = typename Executor::Real;
  using L = Lanes<Real>;
  const State& state = job.state;
  const Signals signals = next_signals(*state.control, progress);
  executor.each_pack(job.model.vertex_count, [&](int vertex) {
    const Vec4<Real> start = L::load(state.rested_at + vertex);
    const Real way = norm_squared(L::load(state.position + vertex).xyz - start.xyz);
    const Real speed = norm_squared(L::load(state.velocity + vertex).xyz);
    if (any(way > Real(kCalmDistance * kCalmDistance) || speed > Real(kCalmSpeed * kCalmSpeed) ||
            start.w == Real(0)))
      signals.raise(kStirred);
  });
  executor.barrier();
  if (signals.raised(kStirred)) {
    progress.calm = 0;
    executor.each_pack(job.model.vertex_count, [&](int vertex) {
      L::store(state.rested_at + vertex, L::load(state.position + vertex).xyz, Real(1));
    });
    return;
  }
  progress.calm += job.command.substep * static_cast<float>(job.command.substeps);
  if (progress.calm < kTimeToSleep) return;
  progress.list_valid = 0;  // it assumes the velocities that end here
  executor.each(job.model.vertex_count, [&](int vertex) {
    Float4* const records[] = {state.velocity + vertex, state.acceleration + vertex, state.move + vertex};
    for (Float4* record : records) *record = {0, 0, 0, record->w};
  });
}

MUSLIN_FN bool is_moving(const BodyMotion& motion) {
  return norm_squared(spread<float>(motion.travel)) > 0 || motion.turn.w != 0;
}

enum class Stir { kNothing, kBodies, kCloth };

/// What the poses of this step set in motion.
template <class Executor>
MUSLIN_FN Stir find_stir(Executor& executor, const Job& job, Progress& progress) {
  const State& state = job.state;
  const Signals signals = next_signals(*state.control, progress);
  executor.each(job.model.body_count, [&](int body) {
    if (is_moving(state.motions[body])) signals.raise(kBodyMoves);
  });
  executor.barrier();
  if (!signals.raised(kBodyMoves)) return Stir::kNothing;
  executor.each(job.model.vertex_count, [&](int vertex) {
    const int body = state.anchors[vertex].body;
    if (body != kFree && is_moving(state.motions[body])) signals.raise(kStirred);
  });
  executor.barrier();
  return signals.raised(kStirred) ? Stir::kCloth : Stir::kBodies;
}

/// Whether a body's node that moves in this substep is part of a pair.
template <class Executor>
MUSLIN_FN bool is_approached(Executor& executor, const Job& job, Progress& progress) {
  const State& state = job.state;
  const Signals signals = next_signals(*state.control, progress);
  executor.each(job.model.node_count - job.model.vertex_count, [&](int k) {
    const int node = job.model.vertex_count + k;
    if (state.incidence_start[node] != state.incidence_start[node + 1] &&
        norm_squared(spread<float>(state.move[node])) != 0)
      signals.raise(kStirred);
  });
  executor.barrier();
  return signals.raised(kStirred);
}

/// Cuts the loads, which have stood for the whole step, down to the substeps that were slept through.
template <class Executor>
MUSLIN_FN void wake(Executor& executor, const Job& job, Progress& progress) {
  const State& state = job.state;
  const float share = static_cast<float>(progress.substep) / static_cast<float>(job.command.substeps);
  const auto cut = [&](BodyLoad& load) {
    for (long long& part : load.value) part = to_fixed(from_fixed(part) * share);
  };
  executor.each(job.model.load_count, [&](int owner) { cut(state.loads[owner]); });
  executor.each(job.model.grip_count, [&](int index) {
    cut(state.grips[index].load);
    state.grips[index].seen = state.grips[index].load;
  });
  if (executor.leads()) state.control->pin_lag = 0;
  executor.barrier();
  progress.calm = 0;
}

}  // namespace muslin::MUSLIN_TARGET
