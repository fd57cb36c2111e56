// The few places where threads of one phase write to the same memory. None depends on their order.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

#ifdef __CUDACC__
MUSLIN_FN void atomic_add(long long& sum, long long value) {
  atomicAdd(reinterpret_cast<unsigned long long*>(&sum), static_cast<unsigned long long>(value));
}
MUSLIN_FN uint32_t atomic_claim(uint32_t& next, uint32_t count) { return atomicAdd(&next, count); }
MUSLIN_FN void atomic_max(uint32_t& greatest, uint32_t value) { atomicMax(&greatest, value); }
MUSLIN_FN void atomic_store(uint32_t& word, uint32_t value) { atomicExch(&word, value); }
#else
MUSLIN_FN void atomic_add(long long& sum, long long value) {
  __atomic_fetch_add(&sum, value, __ATOMIC_RELAXED);
}
MUSLIN_FN uint32_t atomic_claim(uint32_t& next, uint32_t count) {
  return __atomic_fetch_add(&next, count, __ATOMIC_RELAXED);
}
MUSLIN_FN void atomic_max(uint32_t& greatest, uint32_t value) {
  uint32_t seen = __atomic_load_n(&greatest, __ATOMIC_RELAXED);
  while (seen < value &&
         !__atomic_compare_exchange_n(&greatest, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}
MUSLIN_FN void atomic_store(uint32_t& word, uint32_t value) {
  __atomic_store_n(&word, value, __ATOMIC_RELAXED);
}
#endif

/// Flags that any thread may raise during one phase, and that all read after its barrier. A flag holds the
/// phase's tick, so nobody has to clear it; odd and even ticks keep apart, so a thread that is already in
/// the next phase cannot overwrite what another has yet to read.
struct Signals {
  uint32_t* words;
  uint32_t tick;

  MUSLIN_FN void raise(Signal signal) const { atomic_store(words[signal], tick); }
  [[nodiscard]] MUSLIN_FN bool raised(Signal signal) const { return words[signal] == tick; }
};

MUSLIN_FN Signals next_signals(Control& control, Progress& progress) {
  ++progress.tick;
  return {control.signals[progress.tick & 1U], progress.tick};
}

MUSLIN_FN void add_load(BodyLoad& load, Vec3<float> force, Vec3<float> torque) {
  const float parts[6] = {force.x, force.y, force.z, torque.x, torque.y, torque.z};
  constexpr auto kScale = static_cast<float>(1 / kLoadUnit);
  constexpr float kMost = 1e18F;  // keeps the conversion defined in a substep that is about to fail
  for (int k = 0; k < 6; ++k) {
    atomic_add(load.value[k], static_cast<long long>(min(max(parts[k] * kScale, -kMost), kMost)));
  }
}

}  // namespace muslin::MUSLIN_TARGET
