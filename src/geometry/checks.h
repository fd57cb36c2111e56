// Checked conversion of what callers pass through the C interface.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "src/geometry/algebra.h"
#include "src/geometry/error.h"

namespace muslin {

/// No coordinate, length or speed may be larger. It keeps their products finite in float.
inline constexpr double kLargestValue = 1e6;

/// Vertices or triangles in one mesh.
inline constexpr uint32_t kMaxElements = 20'000'000;

inline constexpr double kMinTime = 1e-9;
inline constexpr double kMaxFriction = 100;

inline Vector3 checked_vector(const std::string& name, const double (&v)[3]) {
  for (const double part : v) require_range(name, part, -kLargestValue, kLargestValue);
  return {v[0], v[1], v[2]};
}

inline Quaternion checked_orientation(const std::string& name, const double (&q)[4]) {
  const Quaternion rotation(q[0], q[1], q[2], q[3]);
  if (!std::isnormal(rotation.squaredNorm())) reject(name, " must be a finite quaternion that is not zero");
  return rotation.normalized();
}

inline std::vector<Vector3> checked_points(const float* coordinates, size_t count) {
  std::vector<Vector3> points(count);
  for (size_t i = 0; i < count; ++i) {
    points[i] = load_vector(coordinates + 3 * i);
    if (!(points[i].array().abs() <= kLargestValue).all()) {
      bad_mesh("vertex ", i,
               " has a position that is not finite or is out of range: ", points[i].transpose());
    }
  }
  return points;
}

inline std::array<int, 3> checked_triangle(const uint32_t* triangles, size_t index, size_t vertex_count) {
  std::array<int, 3> corners{};
  for (size_t k = 0; k < 3; ++k) {
    const uint32_t vertex = triangles[3 * index + k];
    if (vertex >= vertex_count)
      bad_mesh("triangle ", index, " uses vertex ", vertex, ", but there are only ", vertex_count);
    corners[k] = static_cast<int>(vertex);
  }
  return corners;
}

/// To the millimetre, for messages.
inline std::string place_text(const Vector3& place) {
  const Vector3 rounded = (place * 1e3).array().round() / 1e3 + 0.0;
  return text("(", rounded.x(), ", ", rounded.y(), ", ", rounded.z(), ")");
}

}  // namespace muslin
