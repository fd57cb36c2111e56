// The lane types that kernels are written over: `float` on CUDA and in scalar loops, `double` in derivative
// tests, and a SIMD pack on the CPU (kernels/cpu/pack.h adds the same operations for it).
//
// This source is compiled once for each instruction set. Each copy lives in a namespace of its own and calls
// no inline function outside it, so that the linker cannot hand AVX code to a processor without AVX.
#pragma once

#include "kernels/math/records.h"

#ifndef MUSLIN_TARGET
#define MUSLIN_TARGET scalar
#endif

namespace muslin::MUSLIN_TARGET {

/// Keeps a divisor away from zero. Far below any square of a length or an area in SI units.
inline constexpr float kTiny = 1e-36F;
/// Stands for infinity, and is still finite in a sum.
inline constexpr float kFar = 1e30F;
inline constexpr float kInverseCbrtBits = 1419915904.0F;

MUSLIN_FN float select(bool condition, float a, float b) { return condition ? a : b; }
MUSLIN_FN double select(bool condition, double a, double b) { return condition ? a : b; }
MUSLIN_FN bool any(bool condition) { return condition; }

/// As && and ||, but with no branch between the loads of their operands.
MUSLIN_FN bool both(bool a, bool b) { return a && b; }
MUSLIN_FN bool either(bool a, bool b) { return a || b; }

/// Bit i is set where lane i is true.
MUSLIN_FN uint32_t lane_bits(bool condition) { return condition ? 1U : 0U; }

#ifdef __CUDACC__
MUSLIN_FN float sqrt(float a) { return __fsqrt_rn(a); }
MUSLIN_FN double sqrt(double a) { return __dsqrt_rn(a); }
MUSLIN_FN int lowest_bit(uint32_t bits) { return __ffs(static_cast<int>(bits)) - 1; }
MUSLIN_FN int lowest_bit(uint64_t bits) { return __ffsll(static_cast<long long>(bits)) - 1; }
MUSLIN_FN int count_bits(uint32_t bits) { return __popc(bits); }
MUSLIN_FN uint32_t bits_of(float a) { return __float_as_uint(a); }
MUSLIN_FN float float_from(uint32_t bits) { return __uint_as_float(bits); }
#else
MUSLIN_FN float sqrt(float a) { return __builtin_sqrtf(a); }
MUSLIN_FN double sqrt(double a) { return __builtin_sqrt(a); }
MUSLIN_FN int lowest_bit(uint32_t bits) { return __builtin_ctz(bits); }
MUSLIN_FN int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
MUSLIN_FN int count_bits(uint32_t bits) { return __builtin_popcount(bits); }
MUSLIN_FN uint32_t bits_of(float a) { return __builtin_bit_cast(uint32_t, a); }
MUSLIN_FN float float_from(uint32_t bits) { return __builtin_bit_cast(float, bits); }
#endif

/// Within 4% of x^(-1/3) for a normal, positive x: a third of its exponent, taken on its bits.
MUSLIN_FN float rough_inverse_cbrt(float x) {
  return float_from(
      static_cast<int>(kInverseCbrtBits - static_cast<float>(static_cast<int>(bits_of(x))) * (1.0F / 3)));
}
MUSLIN_FN double rough_inverse_cbrt(double x) { return rough_inverse_cbrt(static_cast<float>(x)); }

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
MUSLIN_FN void prefetch([[maybe_unused]] const Element& element, [[maybe_unused]] const void* first,
                        [[maybe_unused]] const void* end) {
#ifndef __CUDACC__
  for (const char* at = static_cast<const char*>(first); at < end; at += 64)
    __builtin_prefetch(at + kAhead * sizeof element);
#endif
}

/// A sum of multiples of records, lane by lane, which the CPU keeps in one register.
class RecordSum {
 public:
  RecordSum() = default;
  template <class Record>
  MUSLIN_FN RecordSum(const Record& from, float scale) {
    const auto record = __builtin_bit_cast(Four, from);
#ifdef __CUDACC__
    sum_ = {record.x * scale, record.y * scale, record.z * scale, record.w * scale};
#else
    sum_ = record * scale;
#endif
  }
  MUSLIN_FN friend RecordSum operator+(RecordSum a, const RecordSum& b) {
#ifdef __CUDACC__
    a.sum_ = {a.sum_.x + b.sum_.x, a.sum_.y + b.sum_.y, a.sum_.z + b.sum_.z, a.sum_.w + b.sum_.w};
#else
    a.sum_ += b.sum_;
#endif
    return a;
  }
  template <class Record>
  MUSLIN_FN void add(const Record& from, float scale) {
    *this = *this + RecordSum(from, scale);
  }
  [[nodiscard]] MUSLIN_FN Vec4<float> total() const { return __builtin_bit_cast(Vec4<float>, sum_); }

 private:
#ifdef __CUDACC__
  using Four = float4;
#else
  using Four = float __attribute__((vector_size(16)));
#endif
  Four sum_{};
};

/// How a lane type moves through memory. Kernels use the functions below it.
template <class Real>
struct Lanes;

template <>
struct Lanes<float> {
  static constexpr int kWidth = 1;
  MUSLIN_FN static float load(const float* from) { return *from; }
  MUSLIN_FN static float load(const int* from) { return static_cast<float>(*from); }
  MUSLIN_FN static void store(float* to, float value) { *to = value; }
  MUSLIN_FN static void store(int* to, float value) { *to = static_cast<int>(value); }
};

template <class Real>
inline constexpr int kWidth = Lanes<Real>::kWidth;

template <class Record, class = void>
inline constexpr bool kStartsWithVector = false;
template <class Record>
inline constexpr bool kStartsWithVector<Record, decltype(void(Record{Vec3<float>{}, 0.0F}))> = true;

template <template <class> class Record, class Real>
MUSLIN_FN Record<Real> named(const Vec4<Real>& lanes) {
  if constexpr (kStartsWithVector<Record<float>>) {
    return {lanes.xyz, lanes.w};
  } else {
    return {lanes.xyz.x, lanes.xyz.y, lanes.xyz.z, lanes.w};
  }
}

/// These move kWidth consecutive elements. Integers, which must be under 2^24, are converted.
template <class Real, class Number>
MUSLIN_FN auto load(const Number* from) -> decltype(Lanes<Real>::load(from)) {
  return Lanes<Real>::load(from);
}
template <class Real>
MUSLIN_FN void store(float* to, Real value) {
  Lanes<Real>::store(to, value);
}
template <class Real>
MUSLIN_FN void store(int* to, Real value) {
  Lanes<Real>::store(to, value);
}

template <class Real, template <class> class Record>
MUSLIN_FN Record<Real> load(const Record<float>* from) {
  if constexpr (kWidth<Real> == 1) {
    return *from;
  } else {
    return named<Record>(Lanes<Real>::load_records(from));
  }
}
template <class Real, template <class> class Record>
MUSLIN_FN Record<Real> gather(const Record<float>* records, const int* indices) {
  if constexpr (kWidth<Real> == 1) {
    return records[*indices];
  } else {
    return named<Record>(Lanes<Real>::gather_records(records, indices));
  }
}

/// To records that are `kStride` apart.
template <int kStride = 1, class Real, template <class> class Record>
MUSLIN_FN void store(Record<float>* to, const Vec3<Real>& vector, const Real& number) {
  if constexpr (kWidth<Real> == 1) {
    *to = {vector, number};
  } else if constexpr (kStride == 1) {
    Lanes<Real>::store_records(to, vector, number);
  } else {
    Lanes<Real>::scatter_records(to, kStride, vector, number);
  }
}
template <class Real>
MUSLIN_FN void store(Float3* to, const Vec3<Real>& vector) {
  store(to, vector, Real(0));
}

/// Combines `kCount` values by halves, which a CPU takes in whole registers.
template <int kCount, class Combine>
MUSLIN_FN float by_halves(const float* values, const Combine& combine) {
  if constexpr (kCount == 1) {
    return *values;
  } else {
    float half[kCount / 2];
    for (int k = 0; k < kCount / 2; ++k) half[k] = combine(values[k], values[k + kCount / 2]);
    return by_halves<kCount / 2>(half, combine);
  }
}

/// Calls visit(lane) for each bit that is set.
template <class Visit>
MUSLIN_FN void for_each_lane(uint32_t bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(lowest_bit(bits));
}

}  // namespace muslin::MUSLIN_TARGET
