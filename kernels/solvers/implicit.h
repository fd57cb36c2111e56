// VBD and projective dynamics as one solver, which decides for each substep which of them takes it, and how
// long it is.
//
// VBD, if the schedule has it, is tried first. Its sweeps are counted for the fabric alone and see contact as
// it is at the predictor, so it hands over the substeps in which contact changes much, or a body with mass
// takes part. Projective dynamics iterates until it has converged. What it cannot solve is taken again in
// halves, and what is left unsolved even then is reported.
#pragma once

#include "kernels/solvers/projective/pace.h"
#include "kernels/solvers/projective/solver.h"
#include "kernels/solvers/vbd/solver.h"

namespace muslin::MUSLIN_TARGET {

/// Whether a body with mass holds cloth, or has to be told that it no longer touches any. Ends a phase.
template <class Executor>
MUSLIN_FN bool bodies_take_part(Executor& executor, Task& task, Progress& progress, bool has_pairs) {
  using Real = typename Executor::Real;
  const Model& model = task.model;
  if (model.rigid_body_count == 0) return false;
  const Signals signals = next_signals(task.state, progress);
  const auto raise = [&](auto...) { signals.raise(kBodyMoves); };
  if (has_pairs) {
    executor.each_pack(whole_blocks(progress.near_count), [&](int pair) {
      for_each_touch<Real>(model, task.state, task.pair_work.near[pair / kBlock],
                           task.pair_work.blocks[pair / kBlock], pair % kBlock, raise);
    });
  } else {
    executor.each_pack(model.vertex_count,
                       [&](int vertex) { for_each_held<Real>(model, task.state, vertex, raise); });
    executor.each(model.rigid_body_count, [&](int index) {
      const RigidBody& body = task.state.rigid_bodies[index];
      if (norm(body.advanced[0]) > body.mass * model.command.tolerance * model.command.substep) raise();
    });
  }
  executor.barrier();
  return signals.raised(kBodyMoves);
}

class ImplicitSolver {
 public:
  /// Only one of the two works at a time, so they share their memory.
  MUSLIN_FN void carve(Arena& arena, const Task& task) {
    Arena shared = arena;
    descent_.carve(shared, task);
    projective_.carve(arena, task);
  }

  MUSLIN_FN void keep_near(Arena& near, size_t room, const Model& model) {
    projective_.keep_near(near, room, model);
  }

  MUSLIN_FN void read_constants(const Model& model) { projective_.read_constants(model); }

  template <class Executor>
  MUSLIN_FN void clear_workspace(Executor& executor, const Model& model) {
    projective_.clear_workspace(executor, model);
  }

  MUSLIN_COLD static int substeps_wanted(const Command& command, const StepTiming& timing,
                                         Progress& progress) {
    const int now = command.substeps;
    if (command.projective_substep == 0) return now;
    if (progress.short_substeps > kSubstepsBeforeDoubling) {
      progress.short_substeps = kSubstepsBeforeDoubling;
      return 2 * now;
    }
    const int usual = command.sweeps == 0 || tries_descent(command, progress)
                          ? timing.planned_substeps
                          : count_for(timing, command.projective_substep);
    if (progress.halving_is_vain) return aligned_substeps(usual, now, progress.substep);
    if (progress.short_substeps > 0) return now;
    const int goal = command.longest_substep > 0 ? paced_substeps(command, timing, progress) : usual;
    if (now < 4 * usual) {
      const int wanted = aligned_substeps(goal, now, progress.substep);
      const auto differ = [](int more, int fewer) {
        return static_cast<float>(more) > kMinLengthening * static_cast<float>(fewer);
      };
      const bool is_too_long = command.sweeps == 0 && (goal == usual ? now < goal : differ(goal, now));
      const bool is_at_goal = wanted == goal && (goal == usual || progress.substep == 0);
      return is_too_long || is_at_goal || differ(now, wanted) ? wanted : now;
    }
    if (now % 2 != 0 || progress.substep % 2 != 0) return now;
    progress.short_substeps = 2;
    return now / 2;
  }

  template <class Executor>
  MUSLIN_FN Verdict solve(Executor& executor, Task& task, Progress& progress) {
    const StepTiming& timing = task.state.control->timings[(progress.steps + 1) & 1];
    const bool descends =
        tries_descent(task.model.command, progress) && task.model.command.substeps >= timing.planned_substeps;
    const Verdict verdict = descends ? descend(executor, task, progress) : project(executor, task, progress);
    if (!descends && verdict >= Verdict::kNeedsPairs)
      note_pair_forces(executor, task, progress, verdict == Verdict::kNeedsPairs);
    if (verdict >= Verdict::kNeedsPairs) return verdict;
    progress.first_error = 0;
    progress.halving_is_vain = false;
    if (task.model.hinge_yields != nullptr) {
      executor.each_pack(task.model.hinge_count, [&](int hinge) {
        yield_hinges<typename Executor::Real>(task.model, task.state, task.elements, hinge);
      });
    }
    keep_pair_forces(executor, task, progress);
    if (first_body_pair(task, progress) < progress.pair_count) {
      each_body_contact(executor, task, progress, [&](const BodyContact& contact, int pair) {
        task.contacts.pairs[pair / kBlock].force[pair % kBlock] = {
            contact.normal_force > 0 ? contact.friction : zero3<float>(), max(contact.normal_force, 0.0F)};
      });
      executor.barrier();
    }
    if (progress.descent_wait > 0) --progress.descent_wait;
    if (progress.short_substeps > 0) --progress.short_substeps;
    return verdict;
  }

  template <class Executor>
  MUSLIN_FN static bool correct(Executor& executor, Task& task, Progress& progress) {
    return run_fail_safe(executor, task, progress);
  }

  /// What is held follows its holder, and has no trend.
  template <class Real>
  MUSLIN_FN static Advanced<Real> end_substep(const Model& model, const State& state, int node,
                                              Vec3<Real> mean, Vec3<Real> before) {
    const Trend<Real> trend = load<Real>(state.trend + node);
    const Advanced<Real> after = MUSLIN_TARGET::end_substep(mean, before, trend.xyz, trend.is_known > Real(0),
                                                            Real(model.command.substep));
    const auto free = load<Real>(state.mobility + node) > Real(0);
    return {select(free, after.velocity, mean), select(free, after.trend, zero3<Real>()),
            model.command.sweeps > 0 ? after.acceleration : expected_acceleration(after)};
  }

  MUSLIN_FN static Vec3<float> attachment_stretch(const State& state, int vertex) {
    return state.displacement[vertex].xyz - state.attachments[vertex].to_anchor;
  }

 private:
  MUSLIN_FN static bool tries_descent(const Command& command, const Progress& progress) {
    return command.sweeps > 0 && progress.descent_wait == 0;
  }

  /// Whether the pairs that a solve has gone beyond are to be listed, and the substep solved again with them.
  MUSLIN_FN static bool is_retaken(Verdict verdict, const Progress& progress) {
    return verdict == Verdict::kNeedsPairs && progress.retakes < kMaxRetakes;
  }

  /// The error of VBD can keep a flap rocking, so cloth that is coming to rest may have next to none.
  template <class Executor>
  MUSLIN_FN static bool is_tolerable(Executor& executor, const Task& task, float error) {
    return error <= kDescentTolerance * kToleranceFractionAtRest * kToleranceFractionAtRest ||
           error <= kDescentTolerance * (2 * calming_fraction(executor, task) - 1);
  }

  template <class Executor>
  MUSLIN_COLD Verdict descend(Executor& executor, Task& task, Progress& progress) {
    using Real = typename Executor::Real;
    if (progress.retakes > 0) {
      executor.each_pack(task.model.vertex_count, [&](int vertex) {
        store(task.state.predictor + vertex, load<Real>(task.state.displacement + vertex).xyz,
              load<Real>(task.state.predictor + vertex).mass);
      });
      executor.barrier();
    }
    progress.last_iterations = 0;
    const bool is_solved =
        !bodies_take_part(executor, task, progress, false) &&
        !evaluate_body_contacts(executor, task, progress, {progress.substep, true, false}) &&
        is_tolerable(executor, task, descent_.solve(executor, task, progress)) &&
        !bodies_take_part(executor, task, progress, true);
    const Verdict verdict = is_solved ? check_motion(executor, task, progress) : Verdict::kRejected;
    if (is_retaken(verdict, progress) && progress.outcome != Outcome::kBlownUp) return verdict;
    if (verdict != Verdict::kClear) {
      const int wait = 2 * progress.descent_backoff + 2;
      progress.descent_wait = progress.descent_backoff = wait < kMaxDescentWait ? wait : kMaxDescentWait;
      return Verdict::kRejected;
    }
    if (progress.descent_backoff > 0) --progress.descent_backoff;
    descent_.accept(executor, task, progress);
    executor.each(task.model.rigid_body_count, [&](int index) {
      RigidBody& body = task.state.rigid_bodies[index];
      for (int k = 0; k < 2; ++k) body.advanced[k] = body.unbalanced[k] = {};
    });
    return verdict;
  }

  template <class Executor>
  MUSLIN_COLD Verdict project(Executor& executor, Task& task, Progress& progress) {
    const Command& command = task.model.command;
    const auto may_halve = [&](int times) {
      return command.iterations == 0 && command.projective_substep > 0 && !progress.halving_is_vain &&
             command.substeps <= kMaxSubstepsToHalve &&
             command.substep * static_cast<float>(1 << times) > command.projective_substep * 1.001F;
    };
    const bool is_long =
        command.longest_substep > 0 &&
        command.substeps < task.state.control->timings[(progress.steps + 1) & 1].planned_substeps;
    const bool squeezes = projective_.solve(executor, task, progress, is_long);
    const bool is_smooth = command.longest_substep > 0 && !squeezes && follow_tempo(executor, task, progress);
    const bool is_solved = command.iterations > 0 || progress.residual * command.substep < kMaxVelocityError;
    const Verdict verdict = (is_solved || progress.is_soft) && (is_smooth || !is_long)
                                ? check_motion(executor, task, progress)
                                : Verdict::kRejected;
    const bool has_failed = verdict == Verdict::kRejected || progress.outcome == Outcome::kBlownUp;
    // A solve that keeps going beyond its pairs may have crossed some of them.
    const bool crosses =
        verdict == Verdict::kNeedsPairs
            ? !is_retaken(verdict, progress)
            : verdict == Verdict::kTooClose && last_signals(task.state, progress).raised(kCrosses);
    if (has_failed || crosses || !is_smooth) progress.tempo = kRoughTempo;
    if ((has_failed || crosses) && is_long) return Verdict::kRejected;
    const float error = progress.residual * command.substep;
    if (has_failed && may_halve(1) && error < kFar) progress.first_error = error;
    if ((has_failed || crosses) && may_halve(has_failed ? kMaxHalvings : kMaxHalvingsForCrossing)) {
      progress.short_substeps = kSubstepsBeforeDoubling + 1;
      return Verdict::kRejected;
    }
    if (has_failed && !progress.is_soft) {
      projective_.report_failure(executor, task);
      progress.is_soft = true;
      progress.halving_is_vain =
          progress.first_error > 0 && error > progress.first_error * kErrorLeftByHalving;
      progress.short_substeps = kSubstepsBeforeDoubling;
      progress.descent_wait += progress.descent_wait == 0 ? 1 : 0;
      return Verdict::kRejected;
    }
    if (is_retaken(verdict, progress)) return verdict;
    projective_.accept(executor, task, progress);
    return verdict == Verdict::kClear ? verdict : Verdict::kTooClose;
  }

  VbdSolver descent_;
  ProjectiveSolver projective_;
};

}  // namespace muslin::MUSLIN_TARGET
