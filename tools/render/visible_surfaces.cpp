#include "tools/render/visible_surfaces.h"

#include <algorithm>
#include <limits>

namespace muslin::tools {

VisibleSurfaces::VisibleSurfaces(const Camera& camera, std::span<const Surface> surfaces)
    : fine_camera_{camera.axes, camera.target, camera.scale * kSamplesAcross, camera.width * kSamplesAcross,
                   camera.height * kSamplesAcross},
      surfaces_(surfaces),
      triangles_(fine_camera_.pixel_count(), kNothing) {
  std::vector<float> nearest(triangles_.size(), std::numeric_limits<float>::lowest());
  uint32_t first = 0;
  for (const Surface& surface : surfaces) {
    first_triangles_.push_back(first);
    if (surface.is_backdrop && dot(surface.normals[0][0], camera.axes.w) <= 0) continue;
    rasterise(fine_camera_, surface.mesh, [&](size_t sample, size_t triangle, float nearness) {
      if (nearness <= nearest[sample]) return;
      nearest[sample] = nearness;
      triangles_[sample] = first + static_cast<uint32_t>(triangle);
    });
    first += static_cast<uint32_t>(surface.mesh.triangles.size());
  }
}

uint32_t VisibleSurfaces::triangle_at(int x, int y, int sample) const {
  return triangles_[fine_camera_.index(x * kSamplesAcross + sample % kSamplesAcross,
                                       y * kSamplesAcross + sample / kSamplesAcross)];
}

bool VisibleSurfaces::is_uniform(int x, int y) const {
  for (int sample = 1; sample < kSamples; ++sample) {
    if (triangle_at(x, y, sample) != triangle_at(x, y, 0)) return false;
  }
  return true;
}

std::optional<SurfacePoint> VisibleSurfaces::at(int x, int y, int sample) const {
  const uint32_t id = triangle_at(x, y, sample);
  if (id == kNothing) return std::nullopt;
  const auto first = std::ranges::upper_bound(first_triangles_, id) - 1;
  const Surface& surface = surfaces_[static_cast<size_t>(first - first_triangles_.begin())];
  const std::array<Vec3, 3> corners = surface.mesh.corners(surface.mesh.triangles[id - *first]);

  const int fine_x = x * kSamplesAcross + sample % kSamplesAcross;
  const int fine_y = y * kSamplesAcross + sample / kSamplesAcross;
  const Vec3 p{fine_x + 0.5, fine_y + 0.5, 0};
  const Vec3 a = fine_camera_.project(corners[0]);
  const Vec3 b = fine_camera_.project(corners[1]);
  const Vec3 c = fine_camera_.project(corners[2]);
  const double area = image_area(a, b, c);
  const double of_b = image_area(a, p, c) / area;
  const double of_c = image_area(a, b, p) / area;
  const auto blend = [&](const std::array<Vec3, 3>& values) {
    return values[0] * (1 - of_b - of_c) + values[1] * of_b + values[2] * of_c;
  };

  const Vec3 front = area_normal(corners);
  const double side = std::copysign(1.0, dot(front, fine_camera_.axes.w));
  return SurfacePoint{.surface = &surface,
                      .position = blend(corners),
                      .normal = normalized(blend(surface.normals[id - *first]) * side),
                      .face_normal = normalized(front * side)};
}

}  // namespace muslin::tools
