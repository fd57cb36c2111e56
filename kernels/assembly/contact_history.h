// What follows the solve for pairs: their final forces, their history and their wrenches.
#pragma once

#include "kernels/assembly/contact_sums.h"
#include "kernels/collision/near_pairs.h"

namespace muslin::MUSLIN_TARGET {

/// For a solver with JacobiCoupling: brings a pack's forces from the predictor to where the solve has ended.
/// Returns how far what the solve applied is from balancing, and from the law [N].
template <class Real>
MUSLIN_FN Real settle_pairs(const Model& model, const State& state, const PairBlock& block, PairWork& work,
                            int lane) {
  const Real stiffness = load<Real>(work.normal_stiffness + lane);
  const auto active = stiffness > Real(0);
  if (!any(active)) return Real(0);
  const Quad<Real> u = gather_nodes<Real>(state.displacement.data, block.node, lane).xyz;
  const auto [predicted, masses] = gather_nodes<Real>(state.predictor.data, block.node, lane);
  const Vec4<Real> weights = load<Real>(work.weights + lane);
  const auto inverse = [](Real mass) { return select(mass > Real(0), Real(1) / mass, Real(0)); };
  const Vec4<Real> inverse_masses = {{inverse(masses.xyz.x), inverse(masses.xyz.y), inverse(masses.xyz.z)},
                                     inverse(masses.w)};
  Quad<Real> corrected;
  for (int k = 0; k < 4; ++k) corrected.at[k] = u.at[k] - predicted.at[k];
  const Vec3<Real> normal = load<Real>(work.axis + lane).normal;
  const Sym3<Real> hessian = pair_hessian<Real>(work, lane);
  const Vec3<Real> held_back = hessian *
                               (corrected.at[0] * (masses.xyz.x * abs(weights.xyz.x)) +
                                corrected.at[1] * (masses.xyz.y * abs(weights.xyz.y)) +
                                corrected.at[2] * (masses.xyz.z * abs(weights.xyz.z)) +
                                corrected.at[3] * (masses.w * abs(weights.w))) *
                               JacobiCoupling::scale(weights, inverse_masses);
  const ContactForce<Real> first = load<Real>(work.force + lane);
  Vec3<Real> applied = normal * first.normal + first.tangential - hessian * combine(weights, corrected);
  Real imbalance = norm(held_back);
  Vec3<Real> shift = combine(weights, u);
  if (touches_body<Real>(block, lane)) {
    const auto on_body = load<Real>(block.body + lane) > Real(0);
    const Vec3<Real> force = load<Real>(work.on_body + lane).xyz + held_back;
    store(work.on_body + lane, force);
    applied = select(on_body, select(masses.xyz.x > Real(0), -force, force), applied);
    imbalance = select(on_body, Real(0), imbalance);
    shift = shift + load<Real>(work.rolling + lane).xyz;
  }

  const Touch<Real> touch(model, state, {.is_soft = !model.command.is_implicit}, block, lane,
                          load<Real>(work.axis + lane), load<Real>(work.area_fraction + lane),
                          inverse_mass(weights, inverse_masses) + Real(1e-9F), shift);
  const Real pressing = max(dot(applied, normal), Real(0));
  const Tangent<Real> line = touch.linearise(pressing, false);
  const Friction<Real> friction = rub(normal, load<Real>(block.force + lane).tangential, shift, line.secant,
                                      load<Real>(block.friction + lane) * pressing);
  store(work.force + lane, friction.force, pressing);
  store(work.sticks + lane, friction.sticks);
  const Vec3<Real> missed = normal * line.force + friction.force - applied;
  const Real along = dot(missed, normal);
  const Real error = abs(along) / (touch.inertia + line.stiffness) +
                     norm(missed - normal * along) / (touch.inertia + friction.stiffness);
  return select(active, imbalance + error * touch.inertia, Real(0));
}

/// Makes a near pair's force its history, and adds it to the wrenches.
MUSLIN_FN void keep_force(Task& task, int pair) {
  const PairWork& work = task.pair_work.blocks[pair / kBlock];
  const PairBlock& near = task.pair_work.near[pair / kBlock];
  const int lane = pair % kBlock;
  const int origin = task.pair_work.origins[pair];
  const bool is_active = work.normal_stiffness[lane] > 0;
  if (both(!is_active, near.reached[lane] == 0)) return;
  PairBlock& block = task.contacts.pairs[origin / kBlock];
  const int place = origin % kBlock;
  if (!is_active) {
    block.force[place] = {};
    block.reached[place] = 0;
    return;
  }
  // All is read before anything is written, so that a GPU waits for it together.
  const ContactForce<float> force = {work.force[lane].tangential, max(work.force[lane].normal, 0.0F)};
  const int sticks = work.sticks[lane] > 0 ? 1 : 0;
  const int body = near.body[lane];
  const bool is_crushed = work.axis[lane].gap < near.contact_distance[lane] * (1 - kMaxCompression);
  if (body != 0) {
    add_pair_force(task.contacts, origin, work.arm[lane].xyz,
                   work.on_body[lane].xyz * (1.0F / static_cast<float>(task.model.command.substeps)));
  }
  block.force[place] = force;
  block.reached[place] = force.normal;
  block.sticks[place] = sticks;
  // To make up a tracking error against more than a body's weight would give it energy.
  const int rigid = task.model.rigid_body_count > 0 ? task.model.rigid_body_of[body] : -1;
  const bool strikes =
      rigid >= 0 && force.normal > 2 * task.state.rigid_bodies[rigid].mass * norm(task.model.command.gravity);
  if (!strikes && !is_crushed) return;
  for (const auto& nodes : near.node) {
    if (task.state.mobility[nodes[lane]] == 0) atomic_store(task.state.is_pressed[nodes[lane]], 1);
  }
}

/// Ends a phase.
template <class Executor>
MUSLIN_FN void keep_pair_forces(Executor& executor, Task& task, const Progress& progress) {
  executor.each(progress.near_count, [&](int pair) { keep_force(task, pair); });
  executor.barrier();
  executor.lap(kContact);
}

/// Ends a phase by noting what a solve has reached, for the next one in the same substep. Without
/// `is_of_use`, that starts from the history again.
template <class Executor>
MUSLIN_FN void note_pair_forces(Executor& executor, Task& task, const Progress& progress, bool is_of_use) {
  executor.each(progress.near_count, [&](int pair) {
    const PairWork& work = task.pair_work.blocks[pair / kBlock];
    const int origin = task.pair_work.origins[pair];
    PairBlock& block = task.contacts.pairs[origin / kBlock];
    const bool is_active = is_of_use && work.normal_stiffness[pair % kBlock] > 0;
    block.reached[origin % kBlock] =
        is_active ? max(work.force[pair % kBlock].normal, 0.0F) : block.force[origin % kBlock].normal;
  });
  executor.barrier();
}

/// Ends a phase, and returns the sum of what settle_pairs does.
template <class Executor>
MUSLIN_FN float settle_all_pairs(Executor& executor, Task& task, const Progress& progress) {
  return sum_packs(executor, task, whole_blocks(progress.near_count), [&](int pair) {
    return settle_pairs<typename Executor::Real>(task.model, task.state, task.pair_work.near[pair / kBlock],
                                                 task.pair_work.blocks[pair / kBlock], pair % kBlock);
  });
}

}  // namespace muslin::MUSLIN_TARGET
