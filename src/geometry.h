// Host-side geometry types, and their checked conversion from the C interface.
#pragma once

#include <Eigen/Geometry>
#include <array>
#include <string>
#include <vector>

#include "kernels/buffers.h"
#include "src/error.h"

namespace muslin {

using Vector2 = Eigen::Vector2d;
using Vector3 = Eigen::Vector3d;
using Quaternion = Eigen::Quaterniond;

/// No coordinate, length or speed may be larger. It keeps their products finite in float.
inline constexpr double kLargestValue = 1e6;

/// Vertices or triangles in one mesh.
inline constexpr uint32_t kMostElements = 20'000'000;

inline constexpr double kShortestTime = 1e-9;
inline constexpr double kMostFriction = 100;

struct Pose {
  Vector3 position = Vector3::Zero();
  Quaternion orientation = Quaternion::Identity();

  Pose() = default;
  Pose(Vector3 at, Quaternion turned) : position(std::move(at)), orientation(std::move(turned)) {}
  explicit Pose(const WorldPose& pose)
      : position(pose.position),
        orientation(pose.orientation[0], pose.orientation[1], pose.orientation[2], pose.orientation[3]) {}

  [[nodiscard]] WorldPose plain() const {
    return {{position.x(), position.y(), position.z()},
            {orientation.w(), orientation.x(), orientation.y(), orientation.z()}};
  }
  [[nodiscard]] Vector3 to_world(const Vector3& local) const { return position + orientation * local; }
  [[nodiscard]] Vector3 to_local(const Vector3& world) const {
    return orientation.conjugate() * (world - position);
  }
};

inline Vector3 checked_vector(const std::string& name, const double (&v)[3]) {
  for (const double part : v) require_range(name, part, -kLargestValue, kLargestValue);
  return {v[0], v[1], v[2]};
}

inline Quaternion checked_orientation(const std::string& name, const double (&q)[4]) {
  const Quaternion turn(q[0], q[1], q[2], q[3]);
  if (!std::isnormal(turn.squaredNorm())) reject(name, " must be a finite quaternion that is not zero");
  return turn.normalized();
}

/// It has the bits that the kernels would give the same pose from an exchange.
Pose checked_pose(const muslin_pose& pose);

inline std::vector<Vector3> checked_points(const float* coordinates, size_t count) {
  std::vector<Vector3> points(count);
  for (size_t i = 0; i < count; ++i) {
    points[i] = Eigen::Vector3f::Map(coordinates + 3 * i).cast<double>();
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

inline Float4 record(const Vector3& v, double w = 0) {
  return {static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z()),
          static_cast<float>(w)};
}

inline Vector3 xyz(const Float4& v) { return {v.x, v.y, v.z}; }

}  // namespace muslin
