// Just enough geometry to state scenes and expectations, sharing no code with the library.
#pragma once

#include <muslin/muslin.h>

#include <cmath>
#include <numbers>

namespace muslin::test {

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kDegree = kPi / 180;

struct Vector {
  double x = 0, y = 0, z = 0;

  bool operator==(const Vector&) const = default;
};

inline constexpr Vector kX{1, 0, 0};
inline constexpr Vector kY{0, 1, 0};
inline constexpr Vector kZ{0, 0, 1};

inline Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vector operator*(Vector a, double s) { return {a.x * s, a.y * s, a.z * s}; }
inline double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double norm(Vector a) { return std::sqrt(dot(a, a)); }
inline double distance(Vector a, Vector b) { return norm(a - b); }
inline Vector cross(Vector a, Vector b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Rodrigues' formula, for a unit axis.
inline Vector turn(Vector point, Vector axis, double angle) {
  return point * std::cos(angle) + cross(axis, point) * std::sin(angle) +
         axis * (dot(axis, point) * (1 - std::cos(angle)));
}

inline void assign(double (&to)[3], Vector from) {
  to[0] = from.x;
  to[1] = from.y;
  to[2] = from.z;
}

inline Vector vector_of(const double* xyz) { return {xyz[0], xyz[1], xyz[2]}; }

inline muslin_pose pose(Vector position = {}, Vector axis = kZ, double angle = 0) {
  const Vector v = axis * std::sin(angle / 2);
  return {{position.x, position.y, position.z}, {std::cos(angle / 2), v.x, v.y, v.z}};
}

}  // namespace muslin::test
