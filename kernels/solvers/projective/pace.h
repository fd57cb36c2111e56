// Projective dynamics takes longer substeps while the motion is smooth, and much of the cloth is in contact.
// Without that, their iterations would cost what they save.
//
// Time stepping takes the fraction 16 w^4 h^3 a second out of motion of the angular frequency w. That gives
// the longest substep h for the cloth's *tempo*: its w^2, as a mean by kinetic energy. Flutter and the
// chatter of contacts have little of that energy, and so do not hold the substep down as they would in a norm
// of the error. An impact does show in such a norm, and a long substep that has met one is taken again.
#pragma once

#include "kernels/assembly/forces.h"

namespace muslin::MUSLIN_TARGET {

/// The tempo for which this is the longest substep [1/s^2].
MUSLIN_FN float tempo_for(float substep) {
  return sqrt(kMaxStepDamping / (16 * substep * substep * substep));
}

/// How many substeps of at most this length a step has.
MUSLIN_FN int count_for(const StepTiming& timing, float length) {
  const float exact = static_cast<float>(timing.planned_substeps) * timing.planned_substep / length;
  return static_cast<int>(exact - min(exact * 2e-4F, 0.5F)) + 1;
}

/// How many substeps a step should have at the present tempo.
MUSLIN_FN int paced_substeps(const Command& command, const StepTiming& timing, const Progress& progress) {
  const float length =
      min(cbrt(kMaxStepDamping / (16 * progress.tempo * progress.tempo + 1)), command.longest_substep);
  if (!(length > kMinLengthening * timing.planned_substep)) return timing.planned_substeps;
  return count_for(timing, length);
}

/// A substep of the new length has to start where the present one does.
MUSLIN_FN int aligned_substeps(int least, int now, int substep) {
  int common = now;
  for (int rest = substep; rest != 0;) {
    const int next = common % rest;
    common = rest;
    rest = next;
  }
  const int unit = now / common;
  return (least + unit - 1) / unit * unit;
}

/// What the predictor repeats, which leaves out most of an impact. It has to repeat all of a smooth change:
/// with less, what the solves leave of smooth motion would grow.
template <class Real>
MUSLIN_FN Vec3<Real> expected_acceleration(const Advanced<Real>& after) {
  const Vec3<Real> beyond = after.acceleration - after.trend;
  const Real bound = norm(after.trend) + Real(kMaxRepeatedAcceleration);
  return after.trend + beyond * min(bound / norm(beyond), Real(1));
}

/// Whether a body with mass does more than coast or fall.
MUSLIN_FN bool is_lively(const Command& command, const RigidBody& body) {
  const Vec3<float> acceleration = (body.next_velocity - body.velocity) * (1 / command.substep);
  return min(norm(acceleration), norm(acceleration - command.gravity * body.gravity_scale)) >
             kLivelyAcceleration ||
         norm(body.next_angular_velocity) > kLivelySpin;
}

/// Raises kStirred if a body that moves holds or touches cloth.
template <class Executor>
MUSLIN_FN void find_drivers(Executor& executor, const Task& task, const Progress& progress,
                            const Signals& signals) {
  using Real = typename Executor::Real;
  const State& state = task.state;
  const auto check = [&](int body) {
    if (body <= 0) return;
    // One with mass is never quite still.
    const BodyMotion& motion = state.motions[body];
    const float least = motion.spans_substep ? kSettlingSpeed * task.model.command.substep : 0;
    if (norm_squared(motion.travel) > least * least || (motion.half_angle != 0 && !motion.spans_substep))
      signals.raise(kStirred);
  };
  executor.each_pack(whole_blocks(progress.near_count), [&](int pair) {
    const PairBlock& block = task.pair_work.near[pair / kBlock];
    for_each_lane(lane_bits(load<Real>(block.body + pair % kBlock) > Real(0)),
                  [&](int k) { check(block.body[pair % kBlock + k]); });
  });
  executor.each(task.model.vertex_count, [&](int vertex) { check(state.anchors[vertex].body); });
}

/// Brings the tempo up to date after a solve, and ends a phase. False if the motion was not smooth.
template <class Executor>
MUSLIN_COLD bool follow_tempo(Executor& executor, Task& task, Progress& progress) {
  using Real = typename Executor::Real;
  const Model& model = task.model;
  const State& state = task.state;
  const float h = model.command.substep;
  const Signals signals = next_signals(task.state, progress);
  executor.each(model.rigid_body_count, [&](int index) {
    if (is_lively(model.command, state.rigid_bodies[index])) signals.raise(kBodyMoves);
  });
  find_drivers(executor, task, progress, signals);
  // The *surprise* is what the mean velocity has beyond that of the trend, which for smooth motion is
  // -4 (w h)^2 times the velocity.
  const auto sums = sum_terms(executor, task, model.vertex_count, [&](int vertex) {
    const Vec3<Real> velocity = load<Real>(state.displacement + vertex).xyz * Real(1 / h);
    const Vec3<Real> surprise = velocity - load<Real>(state.velocity + vertex).xyz -
                                load<Real>(state.trend + vertex).xyz * Real(h / 2);
    const Real mass = load<Real>(state.predictor + vertex).mass * load<Real>(state.mobility + vertex);
    return terms_of(Vec3<Real>{norm_squared(velocity), dot(velocity, surprise), norm_squared(surprise)} *
                    mass);
  });
  const float speed = sums.of[0] / model.mass;
  const float along = sums.of[1] / model.mass;
  const float rms = sqrt(sums.of[2] / model.mass);
  if (signals.raised(kBodyMoves) || !(rms < kImpactSurprise)) return false;

  const float smooth = -along / (4 * h * h * (speed + kSlowSpeed * kSlowSpeed));
  const float rough = tempo_for(h * kUsualSurprise / (rms + 1e-6F));
  const float before = min(progress.tempo, tempo_for(model.command.projective_substep));
  const bool pays =
      static_cast<float>(progress.near_count) > kNearPairsThatPay * static_cast<float>(model.vertex_count);
  const float slowest = signals.raised(kStirred) ? kSettlingSpeed : kCalmingSpeed;
  const bool moves = speed > slowest * slowest;
  const float least = pays && moves ? 0 : tempo_for(kStretchOfUsual * model.command.projective_substep);
  progress.tempo =
      min(max(max(before + (smooth - before) * (h / (h + kTempoTime)), (before + rough) / 2), least),
          kRoughTempo);
  return true;
}

}  // namespace muslin::MUSLIN_TARGET
