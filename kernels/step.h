// One step of one world, decisions included, written once for both backends. On CUDA every thread of a
// team of resident blocks runs this program; on the CPU one thread runs it and shares the loops out.
//
// An Executor has a lane type `Real`, and
//   each(n, f), each_pack(n, f)  calls f(i) for each element, or the first of each pack, in any order;
//   each_node_pack(model, first, end, f)
//                                the same for all vertices, all nodes or those of bodies;
//   sum_packs(n, partials, f)    adds up f(i) over packs (see kSumStrands), and ends a phase;
//   barrier()                    separates phases: loops in one phase must not depend on each other;
//   leads()                      is true on exactly one thread;
//   exclusive_scan(v, n)         turns n counts into n + 1 starts, returns the last, and ends a phase;
//   sort_by_key(n, keys, key_of, starts, order, scratch)
//                                lists 0..n-1 by key, stably, leaving out keys >= keys, and ends a phase;
//   lap(stage)                   books the time since the last lap;
//   is_out_of_time()             is true on the leading thread once the program should pause.
#pragma once

#include "kernels/search/search.h"
#include "kernels/solvers/particles.h"
#include "kernels/solvers/projective.h"
#include "kernels/solvers/vbd.h"
#include "kernels/stages/bodies.h"
#include "kernels/stages/cheap_contact.h"
#include "kernels/stages/grips.h"
#include "kernels/stages/separation.h"
#include "kernels/stages/sleep.h"
#include "kernels/stages/tearing.h"
#include "kernels/stages/wind.h"

namespace muslin::MUSLIN_TARGET {

/// A first guess that has used this much of a leeway starts a search, so that the solve seldom needs one.
inline constexpr float kLeewayForGuess = 0.9F;
/// Pairs add up their loads in float for at most this many substeps.
inline constexpr int kSubstepsPerFlush = 64;
/// A displacement of this many leeways in one substep means that the solve has blown up.
inline constexpr float kAbsurdMove = 1e4F;

template <class Executor>
class StepProgram {
 public:
  MUSLIN_FN StepProgram(Executor& executor, const Job& job)
      : executor_(executor), job_(job), progress_(job.state.control->progress) {}

  /// The step must have been opened: see kernels/exchange.h. Returns false if the launch has run out of time.
  /// If that leaves the step running, the program goes on with it when it is run again.
  MUSLIN_FN bool run() {
    if (progress_.phase == Phase::kStart) {
      start();
    } else {
      resume();
    }
    while (progress_.outcome == Outcome::kRunning && progress_.substep < job_.command.substeps) {
      advance();
      if (is_out_of_time()) break;
    }
    const bool has_time = !is_out_of_time();
    if (progress_.outcome == Outcome::kRunning && progress_.substep == job_.command.substeps) {
      if (job_.command.may_sleep && !is_asleep()) watch_calm(executor_, job_, progress_);
      progress_.outcome = Outcome::kDone;
      ++progress_.steps;
    }
    executor_.barrier();
    if (executor_.leads()) job_.state.control->progress = progress_;
    return has_time;
  }

 private:
  using Real = typename Executor::Real;

  [[nodiscard]] MUSLIN_FN bool is_asleep() const { return progress_.calm >= kTimeToSleep; }

  /// Whether the last phase that looked at the clock found the launch's time used up.
  [[nodiscard]] MUSLIN_FN bool is_out_of_time() const {
    return Executor::kPauses && last_signals(*job_.state.control, progress_).raised(kOutOfTime);
  }

  /// The signals of a phase after which the program may pause.
  MUSLIN_FN Signals timed_signals() {
    const Signals signals = next_signals(*job_.state.control, progress_);
    if (executor_.is_out_of_time()) signals.raise(kOutOfTime);
    return signals;
  }

  MUSLIN_FN void start() {
    progress_.substep = 0;
    progress_.phase = Phase::kSolve;
    if (is_asleep()) {
      progress_.last_iterations = 0;
      progress_.residual = 0;
      const Stir stir = find_stir(executor_, job_, progress_);
      if (stir == Stir::kCloth) wake(executor_, job_, progress_);
      if (stir == Stir::kNothing) {
        progress_.substep = job_.command.substeps;
        return;
      }
    }
    executor_.each_pack(whole_blocks(progress_.pair_count),
                        [&](int pair) { clear_load<Real>(job_.state, pair); });
    clear_workspace();
    move_holders(false);
    move_nodes(false, first_awake(), job_.model.node_count);
  }

  MUSLIN_FN void resume() {
    clear_workspace();
    if (!job_.command.grips_work || progress_.phase != Phase::kSolve || is_asleep() ||
        progress_.substep == job_.command.substeps)
      return;
    // After a tear, the grasps are as the host last knew them.
    executor_.each_pack(job_.model.node_count,
                        [&](int node) { aim_tethers<Real>(job_, node, progress_.substep); });
    executor_.barrier();
  }

  [[nodiscard]] MUSLIN_FN int first_awake() const { return is_asleep() ? job_.model.vertex_count : 0; }

  /// The few parts of it that are read before they are written.
  MUSLIN_FN void clear_workspace() {
    const Model& model = job_.model;
    const State& state = job_.state;
    if (model.method == Method::kProjective) {
      executor_.each(model.node_count - model.vertex_count,
                     [&](int node) { state.system.trial[model.vertex_count + node] = {}; });
    }
    if (executor_.leads()) state.hinge_forces[4 * static_cast<size_t>(model.hinge_count)] = {};
    executor_.barrier();
  }

  /// Takes the substep to its end, or as far as a search that it turns out to need.
  MUSLIN_FN void advance() {
    if (progress_.list_valid == 0) {
      const bool fits = search_pairs(executor_, job_, progress_);
      executor_.lap(kSearch);
      if (!fits) {
        progress_.outcome = Outcome::kPairsFull;
        return;
      }
    }
    const bool wakes = is_asleep() && is_approached(executor_, job_, progress_);
    if (wakes) {
      wake(executor_, job_, progress_);
    } else {
      if (!is_asleep() && !solve_and_separate()) return;
      progress_.age += job_.command.substep;
      if (is_too_generous(job_, progress_)) progress_.list_valid = 0;
      progress_.phase = Phase::kSolve;
      ++progress_.substep;
      if (!is_asleep()) move_holders(true);
    }
    // Cloth that wakes joins a substep that the bodies have already started.
    move_nodes(!wakes, first_awake(), wakes ? job_.model.vertex_count : job_.model.node_count);
    if (job_.state.fan_breaks != nullptr && !wakes && !is_asleep() &&
        tear_check_is_due(job_.command, progress_.substep))
      check_threads();
  }

  /// True if the substep can stand.
  MUSLIN_FN bool solve_and_separate() {
    const bool cheap = job_.model.cheap_contact;
    bool clear = false;
    if (progress_.phase == Phase::kSolve) {
      solve();
      if (!(progress_.residual < kFar)) {  // a solve that has met a NaN may leave the first guess standing
        progress_.outcome = Outcome::kBlownUp;
        return false;
      }
      clear = !cheap && settle();
      progress_.phase = Phase::kCorrect;
      progress_.round = 0;
    }
    if (cheap) prepare_cheap_contact(executor_, job_, progress_);
    while (!clear && progress_.list_valid != 0) {
      clear = cheap ? separate_cheaply() : separate();
      if (is_out_of_time()) break;
    }
    return clear;
  }

  MUSLIN_FN void check_threads() {
    const Job& job = job_;
    const Signals signals = timed_signals();
    executor_.each_pack(job.model.vertex_count, [&](int vertex) {
      if (is_overstretched<Real>(job, vertex)) signals.raise(kOverstretched);
    });
    executor_.barrier();
    if (signals.raised(kOverstretched)) {
      executor_.each(progress_.pair_count, [&](int pair) { flush_load(job.state, pair); });
      progress_.outcome = Outcome::kTorn;
    }
    executor_.lap(kMotion);
  }

  [[nodiscard]] MUSLIN_FN float horizon_covered() const {
    return min((progress_.age + job_.command.substep) / max(progress_.horizon, kTiny), 1.0F);
  }

  /// Lets bodies with mass and grippers answer to the loads of the substep before.
  MUSLIN_FN void move_holders(bool after_substep) {
    const Job& job = job_;
    const int substep = progress_.substep;
    const bool grips = after_substep && job.command.grips_work;
    if (!grips && job.model.rigid_body_count == 0) return;
    if (after_substep) {
      if (grips)
        executor_.each_pack(job.model.vertex_count,
                            [&](int vertex) { load_tethers<Real>(job, vertex, substep - 1); });
      if (job.model.rigid_body_count > 0)
        executor_.each(progress_.pair_count, [&](int pair) { couple_pair(job, pair); });
      executor_.barrier();
    }
    executor_.each(job.model.rigid_body_count, [&](int body) { move_rigid_body(job, body, substep); });
    executor_.each(grips ? job.model.grip_count : 0, [&](int grip) {
      if (update_grip(job.command, job.state.grips[grip])) disturb(job.state);
    });
    executor_.barrier();
  }

  /// Ends the substep before, if there was one, and starts the next, if there is one, for these nodes.
  MUSLIN_FN void move_nodes(bool after_substep, int first, int end) {
    const Job& job = job_;
    const int substep = progress_.substep;
    const bool more = substep < job.command.substeps;
    const float covered = horizon_covered();
    const Signals signals = timed_signals();
    executor_.each_node_pack(job.model, first, end, [&](int node) {
      if (after_substep) commit<Real>(job, node);
      if (!more) return;
      if (job.command.grips_work) aim_tethers<Real>(job, node, substep);
      predict<Real>(job, node, substep);
      if (any(has_strayed<Real>(job.state, node, covered, kLeewayForGuess))) signals.raise(kStrayed);
    });
    if (after_substep && first == 0 && (!more || substep % kSubstepsPerFlush == 0)) {
      executor_.each(progress_.pair_count, [&](int pair) { flush_load(job.state, pair); });
    }
    executor_.barrier();
    if (signals.raised(kStrayed)) progress_.list_valid = 0;
    executor_.lap(kMotion);
  }

  MUSLIN_FN void solve() {
    const Model& model = job_.model;
    if (job_.command.air.on_triangles) blow(executor_, job_, progress_.substep);
    if (model.has_particles) progress_.residual = move_particles(executor_, job_, progress_) ? 0 : kFar;
    if (model.method == Method::kProjective) {
      solve_projectively(executor_, job_, progress_);
    } else if (!model.cheap_contact) {
      evaluate_elements(executor_, job_, progress_);
      if (model.has_particles) {
        yield_to_contacts(executor_, job_, progress_);
      } else {
        solve_by_descent(executor_, job_, progress_);
      }
    }
    progress_.iterations += progress_.last_iterations;
  }

  /// Ends a phase that has checked the pairs, by checking the nodes. True if the substep can stand.
  MUSLIN_FN bool finish_check(const Signals& signals) {
    const State& state = job_.state;
    const float covered = horizon_covered();
    executor_.each_node_pack(job_.model, 0, job_.model.node_count, [&](int node) {
      if (any(has_strayed<Real>(state, node, covered, 1.0F))) signals.raise(kStrayed);
      const Real length_squared = norm_squared(Lanes<Real>::load(state.move + node).xyz);
      const Real absurd =
          Lanes<Real>::load(state.searched_at + node).w * Real(kAbsurdMove / progress_.leeway_share);
      if (any(!(length_squared < absurd * absurd))) signals.raise(kBlownUp);
    });
    executor_.barrier();
    if (signals.raised(kBlownUp)) progress_.outcome = Outcome::kBlownUp;
    if (signals.raised(kBlownUp) || signals.raised(kStrayed)) progress_.list_valid = 0;
    return progress_.list_valid != 0 && !signals.raised(kTooClose);
  }

  MUSLIN_FN bool settle() {
    const Job& job = job_;
    const Signals signals = next_signals(*job.state.control, progress_);
    executor_.each_pack(whole_blocks(progress_.pair_count), [&](int pair) {
      for (uint32_t doubtful = settle_pairs<Real>(job, pair); doubtful != 0; doubtful &= doubtful - 1) {
        if (needs_push(job.state, pair + lowest_bit(doubtful))) signals.raise(kTooClose);
      }
    });
    const bool clear = finish_check(signals);
    executor_.lap(kContact);
    return clear;
  }

  /// One round of corrections. See stages/separation.h for why the rounds end.
  MUSLIN_FN bool separate() {
    const Job& job = job_;
    const int round = progress_.round;
    const int substep = progress_.substep;
    const Signals signals = timed_signals();
    executor_.each_pack(whole_blocks(progress_.pair_count),
                        [&](int pair) { plan_pushes<Real>(job, pair, round, signals); });
    const bool clear = finish_check(signals);

    if (!clear && progress_.list_valid != 0) {
      progress_.round = signals.raised(kNoRoom) ? kRoundOfBodies : round + 1;
      executor_.each(job.model.node_count, [&](int node) { apply_pushes(job, node, substep, round); });
      executor_.barrier();
    }
    executor_.lap(kSeparation);
    return clear;
  }

  /// One round of stages/cheap_contact.h.
  MUSLIN_FN bool separate_cheaply() {
    const Job& job = job_;
    const int round = progress_.round;
    const Signals signals = next_signals(*job.state.control, progress_);
    executor_.each_pack(whole_blocks(progress_.pair_count),
                        [&](int pair) { find_shortfalls<Real>(job, pair, round, signals); });
    const bool clear = finish_check(signals);
    if (!clear && progress_.list_valid != 0) push_cheaply(executor_, job, progress_);
    executor_.lap(kContact);
    return clear;
  }

  Executor& executor_;
  const Job& job_;
  Progress progress_;  ///< The same on every thread.
};

}  // namespace muslin::MUSLIN_TARGET
