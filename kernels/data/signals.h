// How the threads of a phase tell each other, and the host, what they have found.
#pragma once

#include "kernels/data/job.h"
#include "kernels/math/atomics.h"

namespace muslin::MUSLIN_TARGET {

/// Flags that any thread may raise during one phase, and that all read after its barrier. A flag holds the
/// phase's tick, so nobody has to clear it; odd and even ticks keep apart, so a thread that is already in
/// the next phase cannot overwrite what another has yet to read.
struct Signals {
  uint32_t* words;
  uint32_t tick;

  MUSLIN_FN void raise(Signal signal) const { atomic_store_together(words, signal, tick); }
  [[nodiscard]] MUSLIN_FN bool raised(Signal signal) const { return words[signal] == tick; }
};

MUSLIN_FN Signals last_signals(State& state, const Progress& progress) {
  return {state.control->signals[progress.tick & 1U], progress.tick};
}

MUSLIN_FN Signals next_signals(State& state, Progress& progress) {
  ++progress.tick;
  return last_signals(state, progress);
}

/// For a phase after which the program may pause.
template <class Executor>
MUSLIN_FN Signals timed_signals(const Executor& executor, State& state, Progress& progress) {
  const Signals signals = next_signals(state, progress);
  if (executor.is_out_of_time()) signals.raise(kOutOfTime);
  return signals;
}

/// Whether the last phase was such a one, and found the launch's time used up.
template <class Executor>
MUSLIN_FN bool should_pause(const Executor& /*executor*/, State& state, const Progress& progress) {
  return Executor::kPauses && last_signals(state, progress).raised(kOutOfTime);
}

MUSLIN_FN void report(State& state, Trouble trouble, int vertex) {
  atomic_max(state.control->troubles[trouble], static_cast<uint32_t>(vertex) + 1);
}

}  // namespace muslin::MUSLIN_TARGET
