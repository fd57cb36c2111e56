// Points and directions that a caller gives as three doubles behind a pointer.
#pragma once

#include "src/geometry/checks.h"

namespace muslin::measure {

inline Vector3 checked_point(const std::string& name, const double* xyz) {
  if (xyz == nullptr) reject(name, " is a null pointer");
  return checked_vector(name, {xyz[0], xyz[1], xyz[2]});
}

/// Of unit length.
inline Vector3 checked_direction(const std::string& name, const double* xyz) {
  const Vector3 direction = checked_point(name, xyz);
  if (!std::isnormal(direction.squaredNorm())) reject(name, " must not be zero");
  return direction.normalized();
}

}  // namespace muslin::measure
