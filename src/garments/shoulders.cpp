#include "src/garments/shoulders.h"

#include <Eigen/Eigenvalues>
#include <numbers>

#include "src/geometry/closest.h"

namespace muslin::garments {
namespace {

/// The fraction of a garment's height that holds its neck and shoulders.
constexpr double kTopFraction = 0.2;
/// A garment that is this nearly square to the axes was meant to be.
constexpr double kSquareAngle = 5 * std::numbers::pi / 180;
/// Drop per unit of width, from the side of the neckline. Cloth slides off anything steeper.
constexpr double kSteepestShoulder = 1;
/// Limits on the shoulders' span, in half widths of the neckline. A flared skirt is steeper or narrower.
constexpr double kNarrowestShoulders = 1.4;
constexpr double kWidestShoulders = 6;

/// Whether the mesh lies in one plane, as nearly as a file's six or so digits can tell.
bool is_flat(const Mesh& mesh) {
  constexpr double kMinThickness = 1e-4;  // as a fraction of the length
  Eigen::Matrix3d moments = Eigen::Matrix3d::Zero();
  for (const Triangle& triangle : mesh.triangles) {
    for (const Vector3& corner : mesh.corners(triangle)) {
      const Vector3 offset = corner - mesh.positions[mesh.triangles[0][0]];
      moments += offset * offset.transpose();
    }
  }
  const Vector3 squares = moments.selfadjointView<Eigen::Lower>().eigenvalues();
  return squares[0] <= kMinThickness * kMinThickness * squares[2];
}

/// The rotation about Z that puts the cloth's widest spread above `height` along X.
Quaternion squaring_rotation(const Mesh& mesh, double height) {
  double total = 0;
  Vector2 first = Vector2::Zero();  // moments of area
  Eigen::Matrix2d second = Eigen::Matrix2d::Zero();
  for (const Triangle& triangle : mesh.triangles) {
    const Corners corners = mesh.corners(triangle);
    if (bounds_of(corners).max().z() < height) continue;
    const Vector2 p =
        ((corners[0] + corners[1] + corners[2]) * (1.0 / 3) - mesh.positions[mesh.triangles[0][0]]).head<2>();
    const double weight = area(corners);
    total += weight;
    first += p * weight;
    second += p * p.transpose() * weight;
  }
  const Eigen::Matrix2d spread = second - first * first.transpose() / total;
  const double angle = std::atan2(2 * spread(0, 1), spread(0, 0) - spread(1, 1)) / 2;
  const double square = std::round(angle / (std::numbers::pi / 2)) * (std::numbers::pi / 2);
  return rotation_about({0, 0, 1}, std::abs(angle - square) < kSquareAngle ? -square : -angle);
}

/// The bounds of the loop above `height`, if that part of it faces up. The rest may run down an open front.
std::optional<Bounds> upward_part(const Mesh& mesh, const Loop& loop, double height) {
  std::vector<Vector3> points;
  for (const uint32_t vertex : loop) {
    if (mesh.positions[vertex].z() >= height) points.push_back(mesh.positions[vertex]);
  }
  Vector3 facing = Vector3::Zero();
  for (size_t i = 0; i < points.size(); ++i)
    facing += (points[i] - points[0]).cross(points[(i + 1) % points.size()] - points[0]);
  if (std::abs(facing.z()) <= 0.5 * facing.norm()) return std::nullopt;
  return bounds_of(points);
}

/// The height of the garment's outline, seen from the front.
double outline_height(const Mesh& mesh, double x) {
  double height = -kInfinity;
  for (const Triangle& triangle : mesh.triangles) {
    for (size_t k = 0; k < 3; ++k) {
      const Vector3& a = mesh.positions[triangle[k]];
      const Vector3& b = mesh.positions[triangle[(k + 1) % 3]];
      if ((a.x() < x) != (b.x() < x))
        height = std::max(height, std::lerp(a.z(), b.z(), (x - a.x()) / (b.x() - a.x())));
    }
  }
  return height;
}

/// Zero if there are no shoulders.
double shoulder_span(const Mesh& mesh, const Bounds& neck) {
  constexpr double kStep = 0.1;
  const double middle = neck.center().x();
  const double half_width = neck.sizes().x() / 2;
  double span = 0;
  for (int step = 0; kNarrowestShoulders + step * kStep <= kWidestShoulders; ++step) {
    const double x = (kNarrowestShoulders + step * kStep) * half_width;
    const double height = std::min(outline_height(mesh, middle - x), outline_height(mesh, middle + x));
    if (neck.max().z() - height <= kSteepestShoulder * (x - half_width)) span = x;
  }
  return span;
}

/// Sleeves, hips and a flared hem are all wider than the trunk, so a low quantile of the widths finds it.
std::optional<double> trunk_half_width(const Mesh& mesh, const Bounds& neck, double bottom) {
  constexpr int kLevels = 24;
  const double top = neck.max().z() - neck.sizes().x();
  const double waist = std::max(std::lerp(top, bottom, 0.7), top - 3 * neck.sizes().x());  // above any legs
  std::vector<double> widths;
  for (int level = 0; level < kLevels; ++level) {
    const Vector3 inside{neck.center().x(), neck.center().y(), top + (waist - top) * level / kLevels};
    const std::optional<double> left = first_hit(inside, {-1, 0, 0}, mesh);
    const std::optional<double> right = first_hit(inside, {1, 0, 0}, mesh);
    if (left && right) widths.push_back((*left + *right) / 2);
  }
  if (widths.empty()) return std::nullopt;
  std::ranges::sort(widths);
  return widths[widths.size() / 3];
}

}  // namespace

std::optional<Shoulders> find_shoulders(const Mesh& mesh, std::span<const Loop> openings) {
  if (is_flat(mesh)) return std::nullopt;
  const Bounds whole = mesh.bounds();
  const double height = whole.max().z() - kTopFraction * whole.sizes().z();
  const Quaternion rotation = squaring_rotation(mesh, height);
  const Mesh square = rotated({mesh.positions, mesh.triangles, {}}, rotation);

  // A buttonhole on a shoulder is an opening too, so take the widest that will do.
  std::optional<Shoulders> best;
  for (size_t index = 0; index < openings.size(); ++index) {
    const std::optional<Bounds> neck = upward_part(square, openings[index], height);
    if (!neck || (best && neck->sizes().x() <= best->neck.sizes().x())) continue;
    const double span = shoulder_span(square, *neck);
    if (span == 0) continue;
    best = {rotation, index, *neck, span, trunk_half_width(square, *neck, whole.min().z()).value_or(span)};
  }
  return best;
}

}  // namespace muslin::garments
