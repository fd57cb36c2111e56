// One step of one world, decisions included, written once for both backends and all solvers. On CUDA every
// thread of a team of resident blocks runs this program; on the CPU one thread runs it and shares the loops
// out.
//
// An Executor has a lane type `Real`, and
//   each(n, f), each_pack(n, f)  calls f(i) for each element, or the first of each pack, in any order;
//   each_node_pack(model, first, end, f)
//                                the same for all vertices, all nodes or those of bodies;
//   each_block_sum(n, f, put)    calls put(block, the sums of the Terms that f(i) gives for its packs);
//   add_packs(partials, n, f), total<count>(partials, groups)
//                                the two halves of a sum, which ends a phase: see data/sums.h;
//   barrier()                    separates phases: loops in one phase must not depend on each other;
//   leads()                      is true on exactly one thread;
//   exclusive_scan(v, n)         turns n counts into n + 1 starts, returns the last, and ends a phase;
//   select_packs(n, scratch, pick, put)
//                                calls pick(i) for how many to take of each pack, and in the next phase
//                                put(i, the place of its first); returns how many there are;
//   sort_by_key(n, keys, key_of, ranges, order, scratch)
//                                lists 0..n-1 by key, stably, leaving out keys >= keys; the ranges must be
//                                zero, and its last phase is left open;
//   run_queries(task, search)    stages the candidates of a search, and counts each query's;
//   change_task(f)               calls f once for each copy of the task, between phases;
//   lap(stage)                   books the time since the last lap;
//   is_out_of_time()             is true on the leading thread once the program should pause, if kPauses.
//
// A Solver holds its own workspace, and has
//   carve(arena, task), read_constants(model), clear_workspace(executor, model)
//                                to set that up;
//   keep_near(arena, room, model)
//                                to move arrays of it into a faster memory, where a team has one in common;
//   substeps_wanted(command, timing, progress)
//                                for the count of substeps that the step should have from here on;
//   solve(executor, task, progress)
//                                to find the displacements, and their residual or else kFar, which gives a
//                                Verdict;
//   correct(executor, task, progress)
//                                to part the pairs that are too close, which is true if the substep can
//                                stand;
//   end_substep(model, state, node, mean, velocity), attachment_stretch(state, vertex)
//                                for what it has found besides the displacements.
#pragma once

#include "kernels/assembly/wind.h"
#include "kernels/collision/broad_phase.h"
#include "kernels/step/bodies.h"
#include "kernels/step/grasping.h"
#include "kernels/step/sleep.h"
#include "kernels/step/yarns.h"

namespace muslin::MUSLIN_TARGET {

/// For a task that has its job. Returns the bytes that its workspace takes. `workspace` may be null.
template <class Solver>
MUSLIN_FN size_t carve_workspace(char* workspace, Task& task, Solver& solver) {
  Arena arena(workspace);
  task.carve(arena);
  solver.carve(arena, task);
  return arena.size();
}

/// Sets up the task and the solver for the step that has been opened: see exchange.h.
template <class Solver>
MUSLIN_FN void start_task(char* workspace, Task& task, Solver& solver) {
  const StepTiming timing = task.state.control->timings[(task.state.control->progress.steps + 1) & 1];
  solver.read_constants(task.model);
  carve_workspace(workspace, task, solver);
  task.model.command.substeps = timing.substeps;
  task.model.command.substep = timing.substep;
  task.model.command.velocity_kept = timing.velocity_kept;
}

template <class Executor, class Solver>
class StepProgram {
 public:
  MUSLIN_FN StepProgram(Executor& executor, Task& task, Solver& solver)
      : executor_(executor),
        task_(task),
        model_(task.model),
        command_(task.model.command),
        state_(task.state),
        solver_(solver),
        progress_(task.state.control->progress) {}

  /// Returns false if the launch has run out of time. If that leaves the step running, the program goes on
  /// with it when it is run again.
  MUSLIN_FN bool run() {
    if (progress_.phase == Phase::kStart) {
      start();
    } else {
      resume();
    }
    while (progress_.outcome == Outcome::kRunning && progress_.substep < command_.substeps) {
      advance();
      if (should_pause(executor_, state_, progress_)) break;
    }
    const bool has_time = !should_pause(executor_, state_, progress_);
    if (progress_.outcome == Outcome::kRunning && progress_.substep == command_.substeps) {
      if (command_.may_sleep && !is_asleep()) watch_calm(executor_, task_, progress_);
      progress_.outcome = Outcome::kDone;
      ++progress_.steps;
    }
    executor_.barrier();
    if (executor_.leads()) state_.control->progress = progress_;
    return has_time;
  }

 private:
  using Real = typename Executor::Real;

  [[nodiscard]] MUSLIN_FN bool is_asleep() const { return progress_.is_asleep(); }
  [[nodiscard]] MUSLIN_FN int first_awake() const { return is_asleep() ? model_.vertex_count : 0; }

  MUSLIN_COLD void start() {
    progress_.substep = progress_.short_substeps = progress_.retakes = 0;
    progress_.phase = Phase::kSolve;
    progress_.is_soft = progress_.halving_is_vain = false;
    progress_.first_error = 0;
    if (change_grasps(executor_, task_, progress_)) {
      if (is_asleep()) wake(executor_, model_, state_, progress_);
      progress_.calm = 0;
    }
    if (is_asleep()) {
      progress_.last_iterations = 0;
      progress_.residual = 0;
      const Stir stir = find_stir(executor_, task_, progress_);
      if (stir == Stir::kCloth) wake(executor_, model_, state_, progress_);
      if (stir == Stir::kNothing) {
        progress_.substep = command_.substeps;
        return;
      }
    }
    executor_.each_pack(whole_blocks(progress_.pair_count),
                        [&task = task_](int pair) { clear_pair_wrench<Real>(task.contacts, pair); });
    clear_workspace();
    if (!is_asleep()) count_substeps_anew(Solver::substeps_wanted(command_, timing(), progress_));
    move_holders(false);
    move_nodes(false, first_awake(), model_.node_count);
  }

  MUSLIN_FN void resume() {
    clear_workspace();
    if (!command_.grips_work || progress_.phase != Phase::kSolve || progress_.retakes > 0 || is_asleep())
      return;
    // After a tear, the grasps are as the host last knew them.
    executor_.each_pack(model_.node_count,
                        [&](int node) { place_attachments<Real>(model_, state_, node, progress_.substep); });
    executor_.barrier();
  }

  /// The few parts of it that are read before they are written.
  MUSLIN_FN void clear_workspace() {
    progress_.has_all_incidences = false;
    solver_.clear_workspace(executor_, model_);
    if (executor_.leads()) task_.elements.hinge_forces[ptrdiff_t{4} * model_.hinge_count] = {};
    executor_.barrier();
  }

  /// Takes the substep to its end, or as far as a broad phase that it turns out to need.
  MUSLIN_COLD void advance() {
    if (progress_.phase == Phase::kSolve && progress_.retakes == 0 && !is_asleep()) {
      const int wanted = Solver::substeps_wanted(command_, timing(), progress_);
      if (wanted != command_.substeps) divide_step(wanted, false);
    }
    if (!progress_.pairs_are_valid) {
      const bool fits = run_broad_phase(executor_, task_, progress_);
      executor_.lap(kBroadPhase);
      if (!fits) {
        progress_.outcome = Outcome::kPairsFull;
        return;
      }
    }
    const bool wakes = is_asleep() && is_approached(executor_, task_, progress_);
    if (wakes) {
      wake(executor_, model_, state_, progress_);
      if (model_.rigid_body_count > 0) {
        move_nodes(false, 0, model_.vertex_count);
        return divide_step(command_.substeps, false);
      }
    } else {
      if (!is_asleep() && !solve_and_correct()) return;
      progress_.age += command_.substep;
      if (list_is_too_long(model_, progress_)) progress_.pairs_are_valid = false;
      progress_.phase = Phase::kSolve;
      progress_.retakes = 0;
      progress_.is_soft = false;
      ++progress_.substep;
      move_holders(true);
    }
    // Cloth that wakes joins a substep that the bodies have already started.
    move_nodes(!wakes, first_awake(), wakes ? model_.vertex_count : model_.node_count);
    if (wakes || is_asleep()) return;
    // Whatever comes next has a barrier before it reads the sliders or changes a position.
    executor_.each_pack(model_.is_curved ? model_.triangle_count : 0,
                        [&](int triangle) { drag_sliders<Real>(model_, state_, triangle); });
    if (model_.breaking_stretch != nullptr && tear_check_is_due(command_, progress_.substep)) check_yarns();
  }

  /// True if the substep can stand.
  MUSLIN_FN bool solve_and_correct() {
    if (progress_.phase == Phase::kSolve) {
      if (command_.air.on_triangles)
        evaluate_air(executor_, model_, state_, task_.elements, progress_.substep);
      const int substeps = command_.substeps;
      const Verdict verdict = solver_.solve(executor_, task_, progress_);
      if (executor_.leads()) atomic_add(state_.control->iterations, progress_.last_iterations);
      if (verdict == Verdict::kRejected) {
        progress_.outcome = Outcome::kRunning;
        progress_.retakes = 0;
        const int wanted = Solver::substeps_wanted(command_, timing(), progress_);
        divide_step(wanted, wanted > substeps || progress_.is_soft);
        return false;
      }
      // A solve that has met a NaN may leave the predictor standing.
      if (!(progress_.residual < kFar)) progress_.outcome = Outcome::kBlownUp;
      if (progress_.outcome == Outcome::kBlownUp) return false;
      if (verdict == Verdict::kClear) return true;
      if (verdict == Verdict::kNeedsPairs) {
        ++progress_.retakes;
        return false;
      }
      progress_.phase = Phase::kCorrect;
      progress_.round = 0;
    }
    return solver_.correct(executor_, task_, progress_);
  }

  [[nodiscard]] MUSLIN_FN StepTiming& timing() const {
    return state_.control->timings[(progress_.steps + 1) & 1];
  }

  /// Goes on as if the step had this many substeps, one of which must start here.
  MUSLIN_FN void count_substeps_anew(int substeps) {
    const int substep = progress_.substep;
    const int before = command_.substeps;
    if (substeps == before) return;
    const float length = timing().planned_substep *
                         (static_cast<float>(timing().planned_substeps) / static_cast<float>(substeps));
    executor_.barrier();
    progress_.substep = static_cast<int>(static_cast<long long>(substep) * substeps / before);
    if (executor_.leads()) {
      timing().end_substep += (substeps - progress_.substep) - (before - substep);
      timing().substeps = substeps;
      timing().substep = length;
    }
    executor_.change_task([&command = task_.model.command, substeps, length] {
      command.substeps = substeps;
      command.substep = length;
    });
    executor_.barrier();
  }

  /// The same for a substep that has begun, whose predictor it takes back.
  MUSLIN_FN void divide_step(int substeps, bool has_failed) {
    executor_.each(has_failed ? model_.rigid_body_count : 0,
                   [&](int index) { scale_warm_start(state_.rigid_bodies[index], 0); });
    executor_.barrier();
    count_substeps_anew(substeps);
    move_holders(false);
    executor_.each(model_.node_count, [&](int node) {
      if (!is_parked(model_, state_, node)) withdraw_target(command_, state_, node, progress_.substep);
    });
    executor_.barrier();
    move_nodes(false, 0, model_.node_count);
  }

  MUSLIN_FN void flush_pair_wrenches() {
    executor_.each(progress_.pair_count,
                   [&task = task_](int pair) { flush_pair_wrench(task.state, task.contacts, pair); });
  }

  MUSLIN_FN void check_yarns() {
    const Signals signals = timed_signals(executor_, state_, progress_);
    executor_.each_pack(model_.vertex_count, [&](int vertex) {
      if (is_overstretched<Real>(model_, state_, vertex)) signals.raise(kOverstretched);
    });
    executor_.barrier();
    if (signals.raised(kOverstretched)) {
      flush_pair_wrenches();
      progress_.outcome = Outcome::kTorn;
    }
    executor_.lap(kMotion);
  }

  /// Lets bodies with mass and grippers answer to the wrenches of the substep before.
  MUSLIN_FN void move_holders(bool after_substep) {
    const int substep = progress_.substep;
    const bool grips = after_substep && command_.grips_work && !is_asleep();
    if (!grips && model_.rigid_body_count == 0) return;
    if (is_asleep()) {
      executor_.each(model_.rigid_body_count,
                     [&](int body) { coast_rigid_body(command_, state_, body, substep, after_substep); });
      return executor_.barrier();
    }
    if (after_substep) {
      executor_.each_pack(grips ? model_.vertex_count : 0, [&](int vertex) {
        pull_grippers<Real, Solver>(model_, state_, vertex, substep - 1);
      });
      executor_.each(model_.rigid_body_count > 0 ? progress_.pair_count : 0,
                     [&](int pair) { couple_pair(model_, state_, task_.contacts, pair); });
      executor_.barrier();
    }
    executor_.each(model_.rigid_body_count,
                   [&](int body) { move_rigid_body(command_, state_, body, substep, after_substep); });
    executor_.each(grips ? model_.grip_count : 0, [&](int grip) {
      if (update_grip(command_, state_.grips[grip]) && command_.may_sleep)
        atomic_store(state_.control->is_disturbed, 1);
    });
    executor_.barrier();
  }

  /// Ends the substep before, if there was one, and starts the next, if there is one, for these nodes.
  MUSLIN_COLD void move_nodes(bool after_substep, int first, int end) {
    const Model& model = model_;
    State& state = state_;
    const int substep = progress_.substep;
    const bool more = substep < command_.substeps;
    const float covered = horizon_covered(command_, progress_);
    const Signals signals = timed_signals(executor_, state, progress_);
    executor_.each_node_pack(model, first, end, [&](int node) {
      if (is_parked(model, state, node)) return;
      if (after_substep) commit<Real>(model, state, solver_, node);
      if (model.command.grips_work) place_attachments<Real>(model, state, node, substep);
      if (!more) return;
      predict<Real>(model, state, node, substep);
      if (any(has_left_margin<Real>(state, node, covered, kMarginForPredictor))) signals.raise(kLeftMargin);
    });
    executor_.each(more && model.has_large_bodies ? model.body_count : 0, [&](int body) {
      if (has_left_clearing(model.command, state, body, substep)) signals.raise(kLeftMargin);
    });
    if (after_substep && first == 0 && (!more || substep % kSubstepsPerFlush == 0)) flush_pair_wrenches();
    executor_.barrier();
    if (signals.raised(kLeftMargin)) progress_.pairs_are_valid = false;
    executor_.lap(kMotion);
  }

  Executor& executor_;
  Task& task_;
  const Model& model_;
  const Command& command_;
  State& state_;
  Solver& solver_;
  Progress progress_;  ///< The same on every thread.
};

}  // namespace muslin::MUSLIN_TARGET
