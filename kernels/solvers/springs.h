// Masses and springs, integrated explicitly. Each vertex gathers the springs around it, once for each stage
// of the integrator, so it needs no colours.
#pragma once

#include "kernels/physics/spring.h"
#include "kernels/physics/stitch.h"
#include "kernels/stages/motion.h"

namespace muslin::MUSLIN_TARGET {

/// What one evaluation of the acceleration a adds to a substep of length h, which starts at the velocity v0.
struct IntegratorStage {
  float to_move;   ///< The displacement is v0 h plus these shares of a h^2,
  float to_extra;  ///< and the final velocity is the displacement over h plus these shares of a h.
  /// The next stage has the velocity v0 + `next` a h, and the displacement `next` v h + `curve` a h^2, where
  /// v is this stage's velocity. 0 in the last.
  float next, curve;
};

MUSLIN_FN IntegratorStage stage_of(Integrator integrator, int stage) {
  if (integrator == Integrator::kEuler) return {0, 1, 0, 0};
  if (integrator == Integrator::kVerlet)
    return stage == 0 ? IntegratorStage{0.5F, 0, 1, 0.5F} : IntegratorStage{0, 0.5F, 0, 0};
  constexpr float kSixth = 1.0F / 6;
  if (stage == 3) return {0, kSixth, 0, 0};
  return {kSixth, stage == 0 ? 0 : kSixth, stage == 2 ? 1 : 0.5F, 0};
}

/// The force of a vertex's springs and stitches in one stage. Raises kBlownUp if a spring jolts.
template <class Real>
MUSLIN_FN Vec3<Real> sum_springs(const Job& job, int vertex, int substep, int stage, const Signals& signals) {
  using L = Lanes<Real>;
  const Model& model = job.model;
  const State& state = job.state;
  const Float4* moves = state.particles.stage_move[stage % 2];
  const Float4* velocities = state.particles.stage_velocity[stage % 2];
  const int lane = vertex % kBlock;
  const Vec3<Real> position = L::load(state.position + vertex).xyz;
  const Vec3<Real> move = L::load(moves + vertex).xyz;
  const Vec3<Real> velocity = L::load(velocities + vertex).xyz;
  const auto span_to = [&](const int* others) {
    return (L::gather(state.position, others).xyz - position) + (L::gather(moves, others).xyz - move);
  };

  Vec3<Real> sum = zero3<Real>();
  const Real jolt_rate = model.springs.most_jolt / job.command.substep;
  for (int row = model.springs.start[vertex / kBlock]; row < model.springs.start[vertex / kBlock + 1];
       ++row) {
    const SpringRow& springs = model.springs.rows[row];
    const Spring<Real> spring = {L::load(springs.length + lane), L::load(springs.stiffness + lane),
                                 L::load(springs.damping + lane), L::load(springs.most_tension + lane)};
    const Vec3<Real> parting = L::gather(velocities, springs.neighbour + lane).xyz - velocity;
    sum = sum + spring_force(spring, span_to(springs.neighbour + lane), parting);
    const Real too_fast = spring.length * jolt_rate;
    if (any(!(norm_squared(parting) <= too_fast * too_fast))) signals.raise(kBlownUp);
  }
  if (model.stitch_start == nullptr) return sum;
  const Vec4<Real> own = L::load(state.vertex_material + vertex);
  const Real now = state.control->time + job.command.substep * static_cast<float>(substep + 1);
  for (int row = model.stitch_start[vertex / kBlock]; row < model.stitch_start[vertex / kBlock + 1]; ++row) {
    const StitchRow& stitch = model.stitches[row];
    const Real stiffness = L::load(stitch.stiffness + lane);
    const Vec4<Real> other = L::gather(state.vertex_material, stitch.partner + lane);
    const Real damping = (own.w + other.w) * Real(0.5F);
    const Vec3<Real> ahead = span_to(stitch.partner + lane) +
                             (L::gather(velocities, stitch.partner + lane).xyz - velocity) * damping;
    const Vec3<Real> pull = stitch_force(ahead, stiffness, L::load(stitch.closed_at + lane) - now);
    const Real ease =
        (Real(1) / own.xyz.x + Real(1) / other.xyz.x) * Real(job.command.substep * job.command.substep);
    sum =
        sum + pull * min(most_tension(stiffness, Real(model.springs.energy_cap), ease) / norm(pull), Real(1));
  }
  return sum;
}

/// A held vertex keeps the displacement that its holder gave it, and adds up its springs' pull instead.
template <class Real>
MUSLIN_FN void integrate_stage(const Job& job, int vertex, int substep, int stage, const Signals& signals) {
  using L = Lanes<Real>;
  const State& state = job.state;
  const Particles& particles = state.particles;
  const IntegratorStage rule = stage_of(job.model.springs.integrator, stage);
  const float h = job.command.substep;
  const Vec3<Real> force = sum_springs<Real>(job, vertex, substep, stage, signals);
  const Vec3<Real> outside = L::load(particles.outside + vertex).xyz;
  const Vec4<Real> move = L::load(state.move + vertex);
  const auto free = move.w > Real(0);
  const Vec3<Real> gain = (force + outside) * (move.w * Real(h));

  L::store(state.move + vertex, move.xyz + gain * Real(rule.to_move * h), move.w);
  const Vec4<Real> extra = L::load(state.acceleration + vertex);
  L::store(state.acceleration + vertex, extra.xyz + gain * Real(rule.to_extra), extra.w);
  L::store(particles.outside + vertex,
           select(free, outside, outside + force * Real(rule.to_move + rule.to_extra)));
  if (rule.next == 0) return;
  const Vec3<Real> velocity = L::load(particles.stage_velocity[stage % 2] + vertex).xyz;
  L::store(particles.stage_move[1 - stage % 2] + vertex,
           velocity * Real(rule.next * h) + gain * Real(rule.curve * h));
  L::store(particles.stage_velocity[1 - stage % 2] + vertex,
           select(free, L::load(state.velocity + vertex).xyz + gain * Real(rule.next), velocity));
}

/// Returns false if the springs blow up.
template <class Executor>
MUSLIN_FN bool integrate_springs(Executor& executor, const Job& job, Progress& progress) {
  const int substep = progress.substep;
  for (int stage = 0;; ++stage) {
    const Signals signals = next_signals(*job.state.control, progress);
    executor.each_pack(job.model.vertex_count, [&](int vertex) {
      integrate_stage<typename Executor::Real>(job, vertex, substep, stage, signals);
    });
    executor.barrier();
    if (signals.raised(kBlownUp)) return false;
    if (stage_of(job.model.springs.integrator, stage).next == 0) return true;
  }
}

}  // namespace muslin::MUSLIN_TARGET
