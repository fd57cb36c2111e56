// Projection and triangle filling, for the camera and for lights alike.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "src/geometry/mesh.h"

namespace muslin::tools {

struct Camera {
  Basis axes;                        ///< Right, up, and towards the viewer.
  Vector3 target = Vector3::Zero();  ///< Lands in the middle of the image.
  double scale = 1;                  ///< Pixels a metre, at the target.
  int width = 0;
  int height = 0;
  double distance = kInfinity;  ///< From the target to the eye. The default is a parallel projection.

  /// How far a point lies past the near clipping plane, towards the eye. Negative if it can be drawn.
  [[nodiscard]] double overshoot(const Vector3& point) const {
    return (point - target).dot(axes.w) / distance - 0.95;
  }

  [[nodiscard]] double scale_at(const Vector3& point) const {
    return scale / (1 - (point - target).dot(axes.w) / distance);
  }

  /// Pixels from the left, pixels from the top, and a nearness to the viewer in about the same unit, which is
  /// linear across a triangle's image.
  [[nodiscard]] Vector3 project(const Vector3& point) const {
    const Vector3 local = axes.to_local(point - target) * scale_at(point);
    return {0.5 * width + local.x(), 0.5 * height - local.y(), local.z()};
  }

  /// The point as deep as the target that lands at (x, y).
  [[nodiscard]] Vector3 unproject(double x, double y) const {
    return target + (axes.u * (x - 0.5 * width) + axes.v * (0.5 * height - y)) * (1 / scale);
  }

  /// Not of unit length.
  [[nodiscard]] Vector3 towards_eye(const Vector3& point) const {
    return axes.w - (point - target) * (1 / distance);
  }

  [[nodiscard]] size_t pixel_count() const { return index(0, height); }
  [[nodiscard]] size_t index(int x, int y) const { return static_cast<size_t>(y) * width + x; }
};

struct Rows {
  int begin = 0;
  int end = 0;

  /// Part number `index` of `count`, of an image of that height.
  static Rows band(int height, int index, int count) {
    return {height * index / count, height * (index + 1) / count};
  }
};

/// Calls visit(pixel index, nearness) for each pixel whose centre a projected triangle covers.
template <class Visit>
void fill_triangle(const Camera& camera, Rows rows, Vector3 top, Vector3 middle, Vector3 bottom,
                   const Visit& visit) {
  // The first pixel whose centre lies beyond a coordinate.
  const auto pixel_after = [](double coordinate, double min, double max) {
    return static_cast<int>(std::min(max, std::max(min, coordinate + 0.5)));
  };
  // Each edge is followed from its upper end, so neighbours agree on it exactly and leave no gap.
  if (middle.y() < top.y()) std::swap(middle, top);
  if (bottom.y() < middle.y()) std::swap(bottom, middle);
  if (middle.y() < top.y()) std::swap(middle, top);
  const int first_y = pixel_after(top.y(), rows.begin, rows.end);
  const int end_y = pixel_after(bottom.y(), rows.begin, rows.end);
  if (first_y >= end_y) return;
  const Vector3 normal = (middle - top).cross(bottom - top);
  if (!std::isnormal(normal.z())) return;
  const double slope_x = -normal.x() / normal.z();
  const double slope_y = -normal.y() / normal.z();
  for (int y = first_y; y < end_y; ++y) {
    const double row = y + 0.5;
    const auto edge_x = [&](const Vector3& a, const Vector3& b) {
      return b.y() > a.y() ? a.x() + (b.x() - a.x()) * (row - a.y()) / (b.y() - a.y()) : a.x();
    };
    const double long_side = edge_x(top, bottom);
    const double short_side = row <= middle.y() ? edge_x(top, middle) : edge_x(middle, bottom);
    const double row_nearness = top.z() + slope_y * (row - top.y());
    const int end_x = pixel_after(std::max(long_side, short_side), 0, camera.width);
    for (int x = pixel_after(std::min(long_side, short_side), 0, camera.width); x < end_x; ++x) {
      visit(camera.index(x, y), static_cast<float>(row_nearness + slope_x * (x + 0.5 - top.x())));
    }
  }
}

/// The projected outline of the part of a triangle that can be drawn.
std::vector<Vector3> clip_and_project(const Camera& camera, const Corners& corners);

/// Calls visit(pixel index, triangle index, nearness) for each pixel whose centre a triangle covers.
template <class Visit>
void rasterise(const Camera& camera, const Mesh& mesh, Rows rows, const Visit& visit) {
  std::vector<Vector3> projected;
  projected.reserve(mesh.positions.size());
  bool needs_clipping = false;
  for (const Vector3& position : mesh.positions) {
    projected.push_back(camera.project(position));
    needs_clipping |= camera.overshoot(position) > 0;
  }
  for (size_t t = 0; t < mesh.triangles.size(); ++t) {
    const auto visit_pixel = [&](size_t pixel, float nearness) { visit(pixel, t, nearness); };
    const auto [a, b, c] = mesh.triangles[t];
    if (!needs_clipping) {
      fill_triangle(camera, rows, projected[a], projected[b], projected[c], visit_pixel);
      continue;
    }
    const std::vector<Vector3> outline = clip_and_project(camera, mesh.corners(mesh.triangles[t]));
    for (size_t k = 2; k < outline.size(); ++k)
      fill_triangle(camera, rows, outline[0], outline[k - 1], outline[k], visit_pixel);
  }
}

template <class Visit>
void rasterise(const Camera& camera, const Mesh& mesh, const Visit& visit) {
  rasterise(camera, mesh, {0, camera.height}, visit);
}

}  // namespace muslin::tools
