// The CPU's lane type: as many floats as the instruction set that this file is compiled for has.
#pragma once

#include <xsimd/xsimd.hpp>

#include "kernels/math/lanes.h"

namespace muslin::MUSLIN_TARGET {

#if defined(__AVX512F__)
using Arch = xsimd::avx512f;
#elif defined(__AVX2__)
using Arch = xsimd::avx2;
#elif defined(__SSE2__)
using Arch = xsimd::sse2;
#else
using Arch = xsimd::neon64;
#endif
using Batch = xsimd::batch<float, Arch>;

struct PackMask {
  xsimd::batch_bool<float, Arch> bits;

  MUSLIN_FN friend PackMask operator&&(PackMask a, PackMask b) { return {a.bits & b.bits}; }
  MUSLIN_FN friend PackMask operator||(PackMask a, PackMask b) { return {a.bits | b.bits}; }
  MUSLIN_FN friend PackMask operator!(PackMask a) { return {~a.bits}; }
};

struct Pack {
  Batch lanes;

  Pack() = default;
  MUSLIN_FN Pack(float value) : lanes(value) {}  // NOLINT(google-explicit-constructor): as float converts
  MUSLIN_FN explicit Pack(Batch value) : lanes(value) {}

  MUSLIN_FN friend Pack operator+(Pack a, Pack b) { return Pack(a.lanes + b.lanes); }
  MUSLIN_FN friend Pack operator-(Pack a, Pack b) { return Pack(a.lanes - b.lanes); }
  MUSLIN_FN friend Pack operator*(Pack a, Pack b) { return Pack(a.lanes * b.lanes); }
  MUSLIN_FN friend Pack operator/(Pack a, Pack b) { return Pack(a.lanes / b.lanes); }
  MUSLIN_FN friend Pack operator-(Pack a) { return Pack(a.lanes ^ Batch(-0.0F)); }
  MUSLIN_FN friend PackMask operator<(Pack a, Pack b) { return {a.lanes < b.lanes}; }
  MUSLIN_FN friend PackMask operator>(Pack a, Pack b) { return {b.lanes < a.lanes}; }
  MUSLIN_FN friend PackMask operator<=(Pack a, Pack b) { return {a.lanes <= b.lanes}; }
  MUSLIN_FN friend PackMask operator>=(Pack a, Pack b) { return {b.lanes <= a.lanes}; }
  MUSLIN_FN friend PackMask operator==(Pack a, Pack b) { return {a.lanes == b.lanes}; }
};

MUSLIN_FN PackMask both(PackMask a, PackMask b) { return a && b; }
MUSLIN_FN PackMask either(PackMask a, PackMask b) { return a || b; }

MUSLIN_FN Pack select(PackMask condition, Pack a, Pack b) {
  return Pack(xsimd::select(condition.bits, a.lanes, b.lanes));
}
#if defined(__AVX512F__)
// These do in one instruction just what the templates of math/lanes.h do in two.
MUSLIN_FN Pack min(Pack a, Pack b) { return Pack(Batch(_mm512_min_ps(a.lanes, b.lanes))); }
MUSLIN_FN Pack max(Pack a, Pack b) { return Pack(Batch(_mm512_max_ps(a.lanes, b.lanes))); }
#elif defined(__AVX2__)
MUSLIN_FN Pack min(Pack a, Pack b) { return Pack(Batch(_mm256_min_ps(a.lanes, b.lanes))); }
MUSLIN_FN Pack max(Pack a, Pack b) { return Pack(Batch(_mm256_max_ps(a.lanes, b.lanes))); }
#endif
MUSLIN_FN Pack sqrt(Pack a) { return Pack(xsimd::sqrt(a.lanes)); }

MUSLIN_FN Pack rough_inverse_cbrt(Pack x) {
  using Integers = xsimd::batch<int32_t, Arch>;
  const Batch bits =
      Batch(kInverseCbrtBits) - xsimd::to_float(xsimd::bitwise_cast<Integers>(x.lanes)) * Batch(1.0F / 3);
  return Pack(xsimd::bitwise_cast<Batch>(xsimd::to_int(bits)));
}

/// The 16 bytes of any record.
using Quarter = float[4];

// What xsimd 8 lacks: masks as bits, and moving records in and out of the 16-byte quarters of a register.
// Record(i) gives the address of the record for lane i; a register takes those of every fourth lane.
#if defined(__AVX512F__)
MUSLIN_FN uint32_t lane_bits(PackMask mask) { return static_cast<__mmask16>(mask.bits); }
MUSLIN_FN Batch zip_low(Batch a, Batch b) { return _mm512_maskz_unpacklo_ps(0xFFFF, a, b); }
MUSLIN_FN Batch zip_high(Batch a, Batch b) { return _mm512_maskz_unpackhi_ps(0xFFFF, a, b); }
MUSLIN_FN Batch low_halves(Batch a, Batch b) { return _mm512_maskz_shuffle_f32x4(0xFFFF, a, b, 0x44); }
MUSLIN_FN Batch high_halves(Batch a, Batch b) { return _mm512_maskz_shuffle_f32x4(0xFFFF, a, b, 0xEE); }
template <class Record>
MUSLIN_FN Batch load_quarters(const Record& record, int first) {
  __m512 all = _mm512_castps128_ps512(_mm_load_ps(record(first)));
  all = _mm512_mask_broadcast_f32x4(all, 0x00F0, _mm_load_ps(record(first + 4)));
  all = _mm512_mask_broadcast_f32x4(all, 0x0F00, _mm_load_ps(record(first + 8)));
  return _mm512_mask_broadcast_f32x4(all, 0xF000, _mm_load_ps(record(first + 12)));
}
MUSLIN_FN void store_quarters(Quarter* to, ptrdiff_t stride, Batch all) {
  _mm_store_ps(to[0], _mm512_maskz_extractf32x4_ps(0xF, all, 0));
  _mm_store_ps(to[4 * stride], _mm512_maskz_extractf32x4_ps(0xF, all, 1));
  _mm_store_ps(to[8 * stride], _mm512_maskz_extractf32x4_ps(0xF, all, 2));
  _mm_store_ps(to[12 * stride], _mm512_maskz_extractf32x4_ps(0xF, all, 3));
}
#elif defined(__AVX2__)
MUSLIN_FN uint32_t lane_bits(PackMask mask) { return static_cast<uint32_t>(_mm256_movemask_ps(mask.bits)); }
MUSLIN_FN Batch zip_low(Batch a, Batch b) { return _mm256_unpacklo_ps(a, b); }
MUSLIN_FN Batch zip_high(Batch a, Batch b) { return _mm256_unpackhi_ps(a, b); }
template <class Record>
MUSLIN_FN Batch load_quarters(const Record& record, int first) {
  return _mm256_loadu2_m128(record(first + 4), record(first));
}
MUSLIN_FN void store_quarters(Quarter* to, ptrdiff_t stride, Batch all) {
  _mm256_storeu2_m128(to[4 * stride], to[0], all);
}
#else
MUSLIN_FN uint32_t lane_bits(PackMask mask) {
#if defined(__SSE2__)
  return static_cast<uint32_t>(_mm_movemask_ps(mask.bits));
#else
  return static_cast<uint32_t>(vaddvq_f32(xsimd::select(mask.bits, Batch{1.F, 2.F, 4.F, 8.F}, Batch(0.F))));
#endif
}
MUSLIN_FN Batch zip_low(Batch a, Batch b) { return xsimd::zip_lo(a, b); }
MUSLIN_FN Batch zip_high(Batch a, Batch b) { return xsimd::zip_hi(a, b); }
template <class Record>
MUSLIN_FN Batch load_quarters(const Record& record, int first) {
  return Batch::load_aligned(record(first));
}
MUSLIN_FN void store_quarters(Quarter* to, ptrdiff_t /*stride*/, Batch all) { all.store_aligned(*to); }
#endif

MUSLIN_FN bool any(PackMask mask) { return lane_bits(mask) != 0; }

template <>
struct Lanes<Pack> {
  static constexpr int kWidth = Batch::size;
  using Floats = float __attribute__((vector_size(sizeof(Batch))));
  using Integers = int __attribute__((vector_size(sizeof(Batch))));

  MUSLIN_FN static Pack load(const float* from) { return Pack(Batch::load_unaligned(from)); }
  MUSLIN_FN static void store(float* to, Pack value) { value.lanes.store_unaligned(to); }
  MUSLIN_FN static Pack load(const int* from) {
    Integers values;
    __builtin_memcpy(&values, from, sizeof values);
    return Pack(__builtin_bit_cast(Batch, __builtin_convertvector(values, Floats)));
  }
  MUSLIN_FN static void store(int* to, Pack value) {
    const Integers values = __builtin_convertvector(__builtin_bit_cast(Floats, value.lanes), Integers);
    __builtin_memcpy(to, &values, sizeof values);
  }
#if defined(__AVX512F__)
  // Consecutive records go through whole registers, in a quarter of the loads and stores.
  MUSLIN_FN static Vec4<Pack> load_records(const void* records) {
    const auto* from = static_cast<const Quarter*>(records);
    const __m512i xy = _mm512_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28, 1, 5, 9, 13, 17, 21, 25, 29);
    const __m512i zw = _mm512_setr_epi32(2, 6, 10, 14, 18, 22, 26, 30, 3, 7, 11, 15, 19, 23, 27, 31);
    const auto eight = [from](int first, __m512i parts) {
      return _mm512_permutex2var_ps(_mm512_loadu_ps(from + first), parts, _mm512_loadu_ps(from + first + 4));
    };
    return {{Pack(low_halves(eight(0, xy), eight(8, xy))), Pack(high_halves(eight(0, xy), eight(8, xy))),
             Pack(low_halves(eight(0, zw), eight(8, zw)))},
            Pack(high_halves(eight(0, zw), eight(8, zw)))};
  }
  MUSLIN_FN static void store_records(void* records, Vec3<Pack> v, Pack w) {
    auto* to = static_cast<Quarter*>(records);
    const __m512i low = _mm512_setr_epi32(0, 8, 16, 24, 1, 9, 17, 25, 2, 10, 18, 26, 3, 11, 19, 27);
    const __m512i high = _mm512_setr_epi32(4, 12, 20, 28, 5, 13, 21, 29, 6, 14, 22, 30, 7, 15, 23, 31);
    const auto eight = [&](Quarter* first, Batch xy, Batch zw) {
      _mm512_storeu_ps(first, _mm512_permutex2var_ps(xy, low, zw));
      _mm512_storeu_ps(first + 4, _mm512_permutex2var_ps(xy, high, zw));
    };
    eight(to, low_halves(v.x.lanes, v.y.lanes), low_halves(v.z.lanes, w.lanes));
    eight(to + 8, high_halves(v.x.lanes, v.y.lanes), high_halves(v.z.lanes, w.lanes));
  }
#else
  MUSLIN_FN static Vec4<Pack> load_records(const void* records) {
    const auto* from = static_cast<const Quarter*>(records);
    return load_each([from](int lane) { return from[lane]; });
  }
  MUSLIN_FN static void store_records(void* records, Vec3<Pack> v, Pack w) {
    scatter_records(records, 1, v, w);
  }
#endif
  /// 16-byte loads and a transpose are faster than the gather instructions.
  MUSLIN_FN static Vec4<Pack> gather_records(const void* records, const int* indices) {
    const auto* from = static_cast<const Quarter*>(records);
    return load_each([=](int lane) { return from[static_cast<uint32_t>(indices[lane])]; });
  }
  MUSLIN_FN static void scatter_records(void* records, ptrdiff_t stride, Vec3<Pack> v, Pack w) {
    auto* to = static_cast<Quarter*>(records);
    const Vec4<Pack> rows = transpose(v.x.lanes, v.y.lanes, v.z.lanes, w.lanes);
    store_quarters(to, stride, rows.xyz.x.lanes);
    store_quarters(to + stride, stride, rows.xyz.y.lanes);
    store_quarters(to + 2 * stride, stride, rows.xyz.z.lanes);
    store_quarters(to + 3 * stride, stride, rows.w.lanes);
  }

 private:
  MUSLIN_FN static Vec4<Pack> transpose(Batch a, Batch b, Batch c, Batch d) {
    const Batch ac_low = zip_low(a, c);
    const Batch bd_low = zip_low(b, d);
    const Batch ac_high = zip_high(a, c);
    const Batch bd_high = zip_high(b, d);
    return {{Pack(zip_low(ac_low, bd_low)), Pack(zip_high(ac_low, bd_low)), Pack(zip_low(ac_high, bd_high))},
            Pack(zip_high(ac_high, bd_high))};
  }
  template <class Record>
  MUSLIN_FN static Vec4<Pack> load_each(const Record& record) {
    return transpose(load_quarters(record, 0), load_quarters(record, 1), load_quarters(record, 2),
                     load_quarters(record, 3));
  }
};

}  // namespace muslin::MUSLIN_TARGET
