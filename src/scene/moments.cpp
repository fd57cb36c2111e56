#include "src/scene/moments.h"

#include <numbers>

namespace muslin {
namespace {

/// `spread` is the mean of x x^T about the centroid.
Moments around(const Vector3& centroid, double volume, const Eigen::Matrix3d& spread) {
  return {volume, volume * centroid, volume * (spread + centroid * centroid.transpose())};
}

/// Of a triangle or a tetrahedron, whose corners are the columns.
template <int kCorners>
Moments of_simplex(const Eigen::Matrix<double, 3, kCorners>& corners, double volume) {
  const Vector3 centroid = corners.rowwise().mean();
  const Eigen::Matrix<double, 3, kCorners> arms = corners.colwise() - centroid;
  return around(centroid, volume, arms * arms.transpose() / (kCorners * (kCorners + 1)));
}

}  // namespace

Moments Moments::of_capsule(const Vector3& a, const Vector3& b, double radius) {
  const double length = (b - a).norm();
  const double square = radius * radius;
  const double barrel = std::numbers::pi * square * length;
  const double caps = 4 * std::numbers::pi * square * radius / 3;
  const double across = (barrel * square / 4 + caps * square / 5) / (barrel + caps);
  // Each cap's centroid lies 3/8 of the radius beyond its end of the barrel.
  const double along =
      (barrel * length * length / 12 + caps * (square / 5 + length * (length / 4 + 3 * radius / 8))) /
      (barrel + caps);
  const Vector3 axis = direction_of(b - a);
  return around((a + b) / 2, barrel + caps,
                across * Eigen::Matrix3d::Identity() + (along - across) * axis * axis.transpose());
}

Moments Moments::of_mesh(std::span<const Vector3> points, std::span<const Triangle> triangles,
                         double thickness) {
  const Vector3& apex = points[triangles[0][0]];
  Moments solid;
  Moments shell;
  // By the divergence theorem, a closed surface has area vectors that cancel, and a flux of x that is its
  // volume along every axis. That holds whether or not its triangles share vertices, and fails for an open
  // tube.
  Vector3 area_vectors = Vector3::Zero();
  Eigen::Matrix3d flux = Eigen::Matrix3d::Zero();
  for (const auto& [a, b, c] : triangles) {
    const Vector3 face = (points[b] - points[a]).cross(points[c] - points[a]) / 2;
    Eigen::Matrix<double, 3, 4> corners;
    corners << points[a], points[b], points[c], apex;
    solid += of_simplex<4>(corners, face.dot(points[a] - apex) / 3);
    shell += of_simplex<3>(corners.leftCols<3>(), face.norm() * thickness);
    area_vectors += face;
    flux += face * (corners.leftCols<3>().rowwise().mean() - apex).transpose();
  }
  constexpr double kFlaws = 1e-2;  // small holes, and rounding
  const double area = shell.volume / thickness;
  const double volume = std::abs(solid.volume);
  const bool is_closed = area_vectors.norm() < kFlaws * area &&
                         (flux - solid.volume * Eigen::Matrix3d::Identity()).norm() < kFlaws * volume;
  if (!is_closed) return shell;
  return solid.volume > 0 ? solid
                          : Moments{volume, -solid.first, -solid.second};  // its faces may look inwards
}

Moments& Moments::operator+=(const Moments& other) {
  volume += other.volume;
  first += other.first;
  second += other.second;
  return *this;
}

Eigen::Matrix3d Moments::inertia_per_mass() const {
  const Eigen::Matrix3d spread = (second - first * first.transpose() / volume) / volume;
  return spread.trace() * Eigen::Matrix3d::Identity() - spread;
}

}  // namespace muslin
