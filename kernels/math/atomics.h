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

}  // namespace muslin::MUSLIN_TARGET
