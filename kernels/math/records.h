// The units of storage that the host and every backend share.
#pragma once

#include <cstddef>
#include <cstdint>

// MUSLIN_COLD is never inlined. That is for rare work, and for whole stages, which then fit a GPU's
// registers.
#ifdef __CUDACC__
#define MUSLIN_FN __device__ __forceinline__
#define MUSLIN_COLD __device__ __noinline__ inline
#else
#define MUSLIN_FN __attribute__((always_inline)) inline
#define MUSLIN_COLD __attribute__((noinline)) inline
#endif

/// Declares a *record*: four lanes with names, as a vector and a number or as four numbers. Arrays hold it
/// for `float`, in 16 bytes, and kernels load it for their lane type.
#define MUSLIN_RECORD(Name) \
  template <class Real>     \
  struct alignas(alignof(Real) > 16 ? alignof(Real) : 16) Name

namespace muslin {

/// Elements are stored in blocks of this many, whatever a backend's lane width.
inline constexpr int kBlock = 16;

/// The indices from `begin` up to `end`.
struct alignas(8) Range {
  int begin, end;
};

template <class Real>
struct Vec3 {
  Real x, y, z;
};

template <class Real>
struct Sym3 {
  Vec3<Real> diagonal;  ///< xx, yy, zz
  Vec3<Real> off;       ///< xy, xz, yz
};

/// A positive definite matrix as L D L^T. Cramer's rule would lose digits with the square of the condition
/// number, which a hard contact makes large.
template <class Real>
struct Factors {
  Vec3<Real> inverse_pivots;
  Vec3<Real> lower;  ///< yx, zx, zy
};

MUSLIN_RECORD(Vec4) {
  Vec3<Real> xyz;
  Real w;
};

MUSLIN_RECORD(Padded3) {
  Vec3<Real> xyz;
  Real unused;
};
using Float3 = Padded3<float>;

/// A unit quaternion; w is its scalar part.
using Rotation = Vec4<float>;

/// A view of an array whose elements are const wherever the view is. A function that takes a struct of these
/// by const reference can therefore only read them.
template <class T>
struct Array {
  T* data;

  MUSLIN_FN T& operator[](ptrdiff_t index) { return data[index]; }
  MUSLIN_FN const T& operator[](ptrdiff_t index) const { return data[index]; }
  MUSLIN_FN T* operator+(ptrdiff_t index) { return data + index; }
  MUSLIN_FN const T* operator+(ptrdiff_t index) const { return data + index; }
  MUSLIN_FN T* operator->() { return data; }
  MUSLIN_FN const T* operator->() const { return data; }
};

}  // namespace muslin
