// Parallel projection and triangle filling, for the camera and for lights alike.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "tools/common/mesh.h"

namespace muslin::tools {

struct Camera {
  Basis axes;        ///< Right, up, and towards the viewer.
  Vec3 target;       ///< Lands in the middle of the image.
  double scale = 1;  ///< Pixels a metre.
  int width = 0;
  int height = 0;

  /// Pixels from the left, pixels from the top, and nearness to the viewer in the same unit.
  [[nodiscard]] Vec3 project(Vec3 point) const {
    const Vec3 local = axes.to_local(point - target) * scale;
    return {0.5 * width + local.x, 0.5 * height - local.y, local.z};
  }

  [[nodiscard]] size_t pixel_count() const { return index(0, height); }
  [[nodiscard]] size_t index(int x, int y) const { return static_cast<size_t>(y) * width + x; }
};

/// Twice the triangle's area in the image, signed.
inline double image_area(Vec3 a, Vec3 b, Vec3 c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Calls visit(pixel index, triangle index, nearness) for each pixel whose centre a triangle covers.
template <class Visit>
void rasterise(const Camera& camera, const Mesh& mesh, const Visit& visit) {
  std::vector<Vec3> projected;
  projected.reserve(mesh.positions.size());
  for (const Vec3& position : mesh.positions) projected.push_back(camera.project(position));
  // The first pixel whose centre lies beyond a coordinate.
  const auto pixel_after = [](double coordinate, double size) {
    return static_cast<int>(std::clamp(coordinate + 0.5, 0.0, size));
  };

  for (size_t t = 0; t < mesh.triangles.size(); ++t) {
    std::array<Vec3, 3> corners{};
    std::ranges::transform(mesh.triangles[t], corners.begin(), [&](uint32_t i) { return projected[i]; });
    const Vec3 normal = area_normal(corners);
    if (!std::isnormal(normal.z)) continue;
    const double slope_x = -normal.x / normal.z;
    const double slope_y = -normal.y / normal.z;
    // Each edge is followed from its upper end, so neighbours agree on it exactly and leave no gap.
    std::ranges::sort(corners, {}, &Vec3::y);
    const auto& [top, middle, bottom] = corners;
    const int end_y = pixel_after(bottom.y, camera.height);
    for (int y = pixel_after(top.y, camera.height); y < end_y; ++y) {
      const double row = y + 0.5;
      const auto edge_x = [&](Vec3 a, Vec3 b) {
        return b.y > a.y ? a.x + (b.x - a.x) * (row - a.y) / (b.y - a.y) : a.x;
      };
      const double long_side = edge_x(top, bottom);
      const double short_side = row <= middle.y ? edge_x(top, middle) : edge_x(middle, bottom);
      const double row_nearness = top.z + slope_y * (row - top.y);
      const int end_x = pixel_after(std::max(long_side, short_side), camera.width);
      for (int x = pixel_after(std::min(long_side, short_side), camera.width); x < end_x; ++x) {
        visit(camera.index(x, y), t, static_cast<float>(row_nearness + slope_x * (x + 0.5 - top.x)));
      }
    }
  }
}

}  // namespace muslin::tools
