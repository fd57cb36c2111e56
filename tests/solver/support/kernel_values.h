// Passes the tests' vectors to kernel functions and back.
#pragma once

#include "kernels/math/algebra.h"
#include "tests/solver/support/random.h"

namespace muslin::test {

using scalar::operator+;
using scalar::operator-;
using scalar::operator*;

template <class Real = double>
Vec3<Real> lane(Vector v) {
  return {static_cast<Real>(v.x), static_cast<Real>(v.y), static_cast<Real>(v.z)};
}

template <class Real>
Vector plain(Vec3<Real> v) {
  return {v.x, v.y, v.z};
}

}  // namespace muslin::test
