// The lane types that kernels are written over: `float` on CUDA and in scalar loops, `double` in derivative
// tests, and a SIMD pack on the CPU (kernels/cpu/pack.h adds the same operations for it).
//
// This source is compiled once for each instruction set. Each copy lives in a namespace of its own and calls
// no inline function outside it, so that the linker cannot hand AVX code to a processor without AVX.
#pragma once

#include "kernels/buffers.h"

#ifndef MUSLIN_TARGET
#define MUSLIN_TARGET scalar
#endif

#ifdef __CUDACC__
#define MUSLIN_FN __device__ __forceinline__
#define MUSLIN_COLD __device__ __noinline__ inline
#else
#define MUSLIN_FN __attribute__((always_inline)) inline
#define MUSLIN_COLD __attribute__((noinline)) inline
#endif

namespace muslin::MUSLIN_TARGET {

/// Keeps a divisor away from zero. Far below any square of a length or an area in SI units.
inline constexpr float kTiny = 1e-36F;

template <class Real>
struct Vec3 {
  Real x, y, z;
};

/// The lanes' view of Float4 records.
template <class Real>
struct Vec4 {
  Vec3<Real> xyz;
  Real w;
};

MUSLIN_FN float select(bool condition, float a, float b) { return condition ? a : b; }
MUSLIN_FN double select(bool condition, double a, double b) { return condition ? a : b; }
MUSLIN_FN bool any(bool condition) { return condition; }

/// Bit i is set where lane i is true.
MUSLIN_FN uint32_t lane_bits(bool condition) { return condition ? 1U : 0U; }

#ifdef __CUDACC__
MUSLIN_FN float sqrt(float a) { return __fsqrt_rn(a); }
MUSLIN_FN double sqrt(double a) { return __dsqrt_rn(a); }
MUSLIN_FN int lowest_bit(uint32_t bits) { return __ffs(static_cast<int>(bits)) - 1; }
MUSLIN_FN int count_bits(uint32_t bits) { return __popc(bits); }
MUSLIN_FN uint32_t bits_of(float a) { return __float_as_uint(a); }
MUSLIN_FN float float_from(uint32_t bits) { return __uint_as_float(bits); }
#else
MUSLIN_FN float sqrt(float a) { return __builtin_sqrtf(a); }
MUSLIN_FN double sqrt(double a) { return __builtin_sqrt(a); }
MUSLIN_FN int lowest_bit(uint32_t bits) { return __builtin_ctz(bits); }
MUSLIN_FN int count_bits(uint32_t bits) { return __builtin_popcount(bits); }
MUSLIN_FN uint32_t bits_of(float a) { return __builtin_bit_cast(uint32_t, a); }
MUSLIN_FN float float_from(uint32_t bits) { return __builtin_bit_cast(float, bits); }
#endif

// Written with select, so that NaN and signed zeros come out alike on every backend.
template <class Real>
MUSLIN_FN Real min(Real a, Real b) {
  return select(a < b, a, b);
}
template <class Real>
MUSLIN_FN Real max(Real a, Real b) {
  return select(a > b, a, b);
}
template <class Real>
MUSLIN_FN Real abs(Real a) {
  return max(a, -a);
}
template <class Real>
MUSLIN_FN Real saturate(Real a) {
  return min(max(a, Real(0)), Real(1));
}

MUSLIN_FN int whole_blocks(int count) { return (count + kBlock - 1) / kBlock * kBlock; }

/// Has a CPU fetch the members from `first` up to `end`, not of `element` but of one further on in its array.
/// By itself it does not foresee a walk over parts of large structs. Past the array's end, nothing happens.
template <int kAhead = 1, class Element>
MUSLIN_FN void fetch_ahead([[maybe_unused]] const Element& element, [[maybe_unused]] const void* first,
                           [[maybe_unused]] const void* end) {
#ifndef __CUDACC__
  for (const char* at = static_cast<const char*>(first); at < end; at += 64)
    __builtin_prefetch(at + kAhead * sizeof element);
#endif
}

/// A sum of multiples of records, which the CPU keeps in one register.
class RecordSum {
 public:
#ifdef __CUDACC__
  MUSLIN_FN void add(const Float4& from, float scale) {
    const Float4 record = from;
    sum_ = {sum_.x + record.x * scale, sum_.y + record.y * scale, sum_.z + record.z * scale,
            sum_.w + record.w * scale};
  }
#else
  MUSLIN_FN void add(const Float4& from, float scale) { sum_ += __builtin_bit_cast(Four, from) * scale; }
#endif
  [[nodiscard]] MUSLIN_FN Float4 total() const { return __builtin_bit_cast(Float4, sum_); }

 private:
#ifdef __CUDACC__
  using Four = Float4;
#else
  using Four = float __attribute__((vector_size(16)));
#endif
  Four sum_{};
};

/// Loads and stores of kWidth consecutive elements.
template <class Real>
struct Lanes;

template <>
struct Lanes<float> {
  static constexpr int kWidth = 1;
  MUSLIN_FN static float load(const float* from) { return *from; }
  MUSLIN_FN static void store(float* to, float value) { *to = value; }
  MUSLIN_FN static Vec4<float> load(const Float4* from) {
    const Float4 record = *from;
    return {{record.x, record.y, record.z}, record.w};
  }
  MUSLIN_FN static void store(Float4* to, Vec3<float> v, float w = 0) { *to = {v.x, v.y, v.z, w}; }
  /// To records that are `stride` apart.
  MUSLIN_FN static void scatter(Float4* to, int /*stride*/, Vec3<float> v, float w) { store(to, v, w); }
  MUSLIN_FN static Vec4<float> gather(const Float4* records, const int* indices) {
    return load(records + *indices);
  }
};

using Scalar = Lanes<float>;

}  // namespace muslin::MUSLIN_TARGET
