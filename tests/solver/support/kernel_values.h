// Passes the tests' vectors to kernel functions and back, and draws them at random.
#pragma once

#include <random>

#include "kernels/math/algebra.h"
#include "tests/solver/support/vector.h"

namespace muslin::test {

template <class Real = double>
scalar::Vec3<Real> lane(Vector v) {
  return {static_cast<Real>(v.x), static_cast<Real>(v.y), static_cast<Real>(v.z)};
}

template <class Real>
Vector plain(scalar::Vec3<Real> v) {
  return {v.x, v.y, v.z};
}

/// The same sequence with every standard library, which the distributions do not promise.
class Random {
 public:
  double between(double low, double high) {
    return low + (high - low) * 0x1p-32 * static_cast<double>(engine_());
  }
  Vector within(double reach) {
    return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
  }
  Vector direction() {
    const Vector v = within(1);
    return v * (1 / norm(v));
  }

 private:
  std::mt19937 engine_;
};

}  // namespace muslin::test
