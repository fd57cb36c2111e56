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

MUSLIN_FN Signals last_signals(Control& control, const Progress& progress) {
  return {control.signals[progress.tick & 1U], progress.tick};
}

MUSLIN_FN Signals next_signals(Control& control, Progress& progress) {
  ++progress.tick;
  return last_signals(control, progress);
}

MUSLIN_FN long long to_fixed(float value) {
  constexpr float kMost = 1e18F;  // keeps the conversion defined in a substep that is about to fail
  return static_cast<long long>(min(max(value * static_cast<float>(1 / kLoadUnit), -kMost), kMost));
}

MUSLIN_FN float from_fixed(long long value) {
  return static_cast<float>(value) * static_cast<float>(kLoadUnit);
}

MUSLIN_FN void add_load(BodyLoad& load, Vec3<float> force, Vec3<float> torque) {
  const float parts[6] = {force.x, force.y, force.z, torque.x, torque.y, torque.z};
  for (int k = 0; k < 6; ++k) atomic_add(load.value[k], to_fixed(parts[k]));
}

/// Force, then torque.
struct Wrench {
  Vec3<float> part[2];
};

/// What has been added to `total` since the last call with this `seen`.
MUSLIN_FN Wrench take_new_load(const BodyLoad& total, BodyLoad& seen) {
  float added[6];
  for (int k = 0; k < 6; ++k) added[k] = from_fixed(total.value[k] - seen.value[k]);
  seen = total;
  return {{{added[0], added[1], added[2]}, {added[3], added[4], added[5]}}};
}

}  // namespace muslin::MUSLIN_TARGET
