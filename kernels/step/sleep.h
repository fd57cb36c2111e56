// Cloth that lies still goes to sleep, all of a world's at once. Its vertices and pairs then stay exactly as
// they are, and so do the wrenches on bodies and grippers. Bodies go on moving and the broad phase goes on,
// and the cloth wakes in the substep in which a moving body enters the list of pairs, before it can touch.
#pragma once

#include "kernels/data/signals.h"
#include "kernels/data/wrenches.h"

namespace muslin::MUSLIN_TARGET {

/// After a step's last substep. It leaves its last phase open.
template <class Executor>
MUSLIN_FN void watch_calm(Executor& executor, const Model& model, State& state, Progress& progress) {
  using Real = typename Executor::Real;
  const Signals signals = next_signals(state, progress);
  if (executor.leads() && state.control->is_disturbed != 0) {
    state.control->is_disturbed = 0;
    signals.raise(kStirred);
  }
  executor.each_pack(model.vertex_count, [&](int vertex) {
    const Real way =
        norm_squared(load<Real>(state.position + vertex).xyz - load<Real>(state.rested_at + vertex).xyz);
    const Real speed = norm_squared(load<Real>(state.velocity + vertex).xyz);
    if (any(way > Real(kCalmDistance * kCalmDistance) || speed > Real(kCalmSpeed * kCalmSpeed)))
      signals.raise(kStirred);
  });
  executor.barrier();
  if (signals.raised(kStirred)) {
    progress.calm = 0;
    executor.each_pack(model.vertex_count, [&](int vertex) {
      store(state.rested_at + vertex, load<Real>(state.position + vertex).xyz);
    });
    return;
  }
  progress.calm += model.command.substep * static_cast<float>(model.command.substeps);
  if (progress.calm < kTimeToSleep) return;
  progress.pairs_are_valid = false;  // the list assumes the velocities that end here
  executor.each(model.vertex_count, [&](int vertex) {
    state.velocity[vertex].xyz = state.acceleration[vertex].xyz = state.displacement[vertex].xyz =
        zero3<float>();
  });
}

MUSLIN_FN bool is_moving(const BodyMotion& motion) {
  return norm_squared(motion.travel) > 0 || motion.half_angle != 0;
}

enum class Stir { kNothing, kBodies, kCloth };

/// What the poses of this step set in motion.
template <class Executor>
MUSLIN_FN Stir find_stir(Executor& executor, const Model& model, const State& state, const Signals& signals) {
  executor.each(model.body_count, [&](int body) {
    if (is_moving(state.motions[body])) signals.raise(kBodyMoves);
  });
  executor.barrier();
  if (!signals.raised(kBodyMoves)) return Stir::kNothing;
  executor.each(model.vertex_count, [&](int vertex) {
    const int body = state.anchors[vertex].body;
    if (body != kFree && is_moving(state.motions[body])) signals.raise(kStirred);
  });
  executor.barrier();
  return signals.raised(kStirred) ? Stir::kCloth : Stir::kBodies;
}

/// Whether a body's node that moves in this substep is part of a pair. A round shape also moves if it only
/// spins.
template <class Executor>
MUSLIN_FN bool is_approached(Executor& executor, const Job& job, const Signals& signals) {
  executor.each(job.model.node_count - job.model.vertex_count, [&](int k) {
    const int node = job.model.vertex_count + k;
    if (job.contacts.incidence_start[node] == job.contacts.incidence_start[node + 1]) return;
    const bool spins = job.state.motions[job.state.anchors[node].body].half_angle != 0;
    if (spins || norm_squared(job.state.displacement[node].xyz) != 0) signals.raise(kStirred);
  });
  executor.barrier();
  return signals.raised(kStirred);
}

/// Cuts the wrenches, which have stood for the whole step, down to the substeps that were slept through.
template <class Executor>
MUSLIN_FN void wake(Executor& executor, const Model& model, State& state, Progress& progress) {
  const float fraction = static_cast<float>(progress.substep) / static_cast<float>(model.command.substeps);
  const auto cut = [&](FixedWrench& wrench) {
    for (long long& part : wrench.value) part = to_fixed(from_fixed(part) * fraction);
  };
  executor.each(model.wrench_count, [&](int owner) { cut(state.wrenches[owner]); });
  executor.each(model.grip_count, [&](int index) {
    cut(state.grips[index].wrench);
    state.grips[index].seen = state.grips[index].wrench;
  });
  if (executor.leads()) state.control->tracking_error = 0;
  executor.barrier();
  progress.calm = 0;
}

}  // namespace muslin::MUSLIN_TARGET
