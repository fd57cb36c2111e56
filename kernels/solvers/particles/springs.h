// Masses and springs, integrated explicitly. Each vertex gathers the springs around it, once for each stage
// of the integrator, so it needs no colours.
#pragma once

#include "kernels/assembly/membrane.h"
#include "kernels/data/signals.h"
#include "kernels/solvers/particles/data.h"
#include "kernels/solvers/particles/spring_term.h"

namespace muslin::MUSLIN_TARGET {

/// What one evaluation of the acceleration a adds to a substep of length h, which starts at the velocity v0.
struct IntegratorStage {
  float to_displacement;  ///< The displacement is v0 h plus these multiples of a h^2,
  float to_excess;        ///< and the final velocity is the displacement over h plus these multiples of a h.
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
MUSLIN_FN Vec3<Real> sum_springs(const Model& model, const State& state, const ParticleSystem& system,
                                 int vertex, int substep, int stage, const Signals& signals) {
  const ParticleConstants& constants = system.constants;
  const Float3* displacements = system.stage_displacement[stage % 2].data;
  const Float3* velocities = system.stage_velocity[stage % 2].data;
  const int lane = vertex % kBlock;
  const float h = model.command.substep;
  const Vec3<Real> position = load<Real>(state.position + vertex).xyz;
  const Vec3<Real> displacement = load<Real>(displacements + vertex).xyz;
  const Vec3<Real> velocity = load<Real>(velocities + vertex).xyz;
  const auto span_to = [&](const int* others) {
    return (gather<Real>(state.position.data, others).xyz - position) +
           (gather<Real>(displacements, others).xyz - displacement);
  };

  Vec3<Real> sum = zero3<Real>();
  const Real jolt_rate = constants.max_jolt / h;
  for (int row = constants.springs.begin(vertex); row < constants.springs.end(vertex); ++row) {
    const SpringRow& springs = constants.springs.rows[row];
    const Spring<Real> spring = {load<Real>(springs.length + lane), load<Real>(springs.stiffness + lane),
                                 load<Real>(springs.damping + lane), load<Real>(springs.max_tension + lane)};
    const Vec3<Real> parting = gather<Real>(velocities, springs.neighbour + lane).xyz - velocity;
    sum = sum + spring_force(spring, span_to(springs.neighbour + lane), parting);
    const Real too_fast = spring.length * jolt_rate;
    if (any(!(norm_squared(parting) <= too_fast * too_fast))) signals.raise(kBlownUp);
  }
  if (model.stitches.start == nullptr) return sum;
  const LumpedMaterial<Real> own = load<Real>(model.lumped + vertex);
  const float now = end_of_substep(model.command, state, substep);
  for (int row = model.stitches.begin(vertex); row < model.stitches.end(vertex); ++row) {
    const StitchRow& stitches = model.stitches.rows[row];
    const int* partners = stitches.partner + lane;
    const Stitch<Real> stitch = {load<Real>(stitches.stiffness + lane),
                                 stitch_length(load<Real>(stitches.closed_at + lane), now)};
    const LumpedMaterial<Real> other = gather<Real>(model.lumped, partners);
    const Real damping = (own.damping + other.damping) * Real(0.5F);
    const Vec3<Real> pull =
        stitch.force(span_to(partners) + (gather<Real>(velocities, partners).xyz - velocity) * damping);
    const Real ease = (Real(1) / own.mass + Real(1) / other.mass) * Real(h * h);
    sum = sum +
          pull * min(max_tension(stitch.stiffness, Real(constants.energy_cap), ease) / norm(pull), Real(1));
  }
  return sum;
}

/// A held vertex keeps the displacement that its holder gave it, and adds up its springs' pull instead.
template <class Real>
MUSLIN_FN void integrate_stage(const Model& model, State& state, ParticleSystem& system, int vertex,
                               int substep, int stage, const Signals& signals) {
  const IntegratorStage rule = stage_of(system.constants.integrator, stage);
  const float h = model.command.substep;
  const Vec3<Real> force = sum_springs<Real>(model, state, system, vertex, substep, stage, signals);
  const Vec3<Real> outside = load<Real>(system.outside + vertex).xyz;
  const Particle<Real> particle = load<Real>(system.particles + vertex);
  const auto free = particle.inverse_mass > Real(0);
  const Vec3<Real> gain = (force + outside) * (particle.inverse_mass * Real(h));

  store(system.particles + vertex, particle.displacement + gain * Real(rule.to_displacement * h),
        particle.inverse_mass);
  store(state.excess_velocity + vertex,
        load<Real>(state.excess_velocity + vertex).xyz + gain * Real(rule.to_excess));
  store(system.outside + vertex,
        select(free, outside, outside + force * Real(rule.to_displacement + rule.to_excess)));
  if (rule.next == 0) return;
  const Vec3<Real> velocity = load<Real>(system.stage_velocity[stage % 2] + vertex).xyz;
  store(system.stage_displacement[1 - stage % 2] + vertex,
        velocity * Real(rule.next * h) + gain * Real(rule.curve * h));
  store(system.stage_velocity[1 - stage % 2] + vertex,
        select(free, load<Real>(state.velocity + vertex).xyz + gain * Real(rule.next), velocity));
}

/// Returns false if the springs blow up.
template <class Executor>
MUSLIN_FN bool integrate_springs(Executor& executor, const Model& model, State& state, ParticleSystem& system,
                                 Progress& progress) {
  const int substep = progress.substep;
  for (int stage = 0;; ++stage) {
    const Signals signals = next_signals(state, progress);
    executor.each_pack(model.vertex_count, [&](int vertex) {
      integrate_stage<typename Executor::Real>(model, state, system, vertex, substep, stage, signals);
    });
    executor.barrier();
    if (signals.raised(kBlownUp)) return false;
    if (stage_of(system.constants.integrator, stage).next == 0) return true;
  }
}

}  // namespace muslin::MUSLIN_TARGET
