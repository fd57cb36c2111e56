// The few ways in which threads of one phase write to the same memory. None depends on their order.
#pragma once

#include "kernels/math/lanes.h"

namespace muslin::MUSLIN_TARGET {

#ifdef __CUDACC__
MUSLIN_FN void atomic_add(long long& sum, long long value) {
  atomicAdd(reinterpret_cast<unsigned long long*>(&sum), static_cast<unsigned long long>(value));
}
MUSLIN_FN uint32_t atomic_claim(uint32_t& next, uint32_t count) { return atomicAdd(&next, count); }
MUSLIN_FN void atomic_max(uint32_t& greatest, uint32_t value) { atomicMax(&greatest, value); }
MUSLIN_FN void atomic_store(uint32_t& word, uint32_t value) { atomicExch(&word, value); }

/// For a word that all threads have in common. They would queue up for it, so one of a warp goes for all.
MUSLIN_FN void atomic_max_together(uint32_t& greatest, uint32_t value) {
#if __CUDA_ARCH__ >= 800
  const unsigned lanes = __activemask();
  value = __reduce_max_sync(lanes, value);
  if (static_cast<int>(threadIdx.x % 32) != lowest_bit(lanes)) return;
#endif
  atomicMax(&greatest, value);
}
/// The same for one of a few words, by number, that all give the same value.
MUSLIN_FN void atomic_store_together(uint32_t* words, int number, uint32_t value) {
  if (static_cast<int>(threadIdx.x % 32) == lowest_bit(__match_any_sync(__activemask(), number)))
    atomicExch(words + number, value);
}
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
MUSLIN_FN void atomic_max_together(uint32_t& greatest, uint32_t value) { atomic_max(greatest, value); }
MUSLIN_FN void atomic_store_together(uint32_t* words, int number, uint32_t value) {
  atomic_store(words[number], value);
}
#endif

}  // namespace muslin::MUSLIN_TARGET
