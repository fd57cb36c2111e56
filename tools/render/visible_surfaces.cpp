#include "tools/render/visible_surfaces.h"

#include <algorithm>
#include <limits>

#include "tools/render/parallel.h"

namespace muslin::tools {

namespace {

constexpr size_t kMaxFinePixels = 4'000'000;

int choose_samples_across(const Camera& camera, Effort effort) {
  if (effort.is_draft) return 1;
  return effort.is_fine && camera.pixel_count() <= kMaxFinePixels ? 3 : 2;
}

/// Whether two triangles share a corner, in the pattern too.
bool are_joined(const Mesh& mesh, size_t a, size_t b) {
  for (size_t i = 0; i < 3; ++i) {
    for (size_t k = 0; k < 3; ++k) {
      if (mesh.triangles[a][i] != mesh.triangles[b][k]) continue;
      return mesh.uv.empty() || mesh.uv[a][i] == mesh.uv[b][k];
    }
  }
  return false;
}

}  // namespace

SurfacePoint point_seen(const Camera& camera, int x, int y, const Surface& surface, uint32_t triangle) {
  const Corners corners = surface.mesh.corners(surface.mesh.triangles[triangle]);
  const Vector3 through = camera.unproject(x + 0.5, y + 0.5);
  const Vector3 to_eye = camera.towards_eye(through);
  const Vector3 front = area_normal(corners);
  const double facing = front.dot(to_eye);
  const Vector3 lever = to_eye.cross(through - corners[0]) * (facing != 0 ? 1 / facing : 0);
  const double of_b = std::clamp((corners[2] - corners[0]).dot(lever), 0.0, 1.0);
  const double of_c = std::clamp((corners[0] - corners[1]).dot(lever), 0.0, 1 - of_b);

  SurfacePoint point;
  point.surface = &surface;
  point.triangle = triangle;
  point.weights = {1 - of_b - of_c, of_b, of_c};
  point.is_back = facing < 0;
  const double side = point.is_back ? -1 : 1;
  point.position = blend(corners, point.weights);
  point.normal = direction_of(blend(surface.normals[triangle], point.weights) * side);
  point.face_normal = direction_of(front * side);
  return point;
}

VisibleSurfaces::VisibleSurfaces(const Camera& camera, std::span<const Surface> surfaces, Effort effort)
    : across_(choose_samples_across(camera, effort)),
      fine_camera_{camera.axes,
                   camera.target,
                   camera.scale * across_,
                   camera.width * across_,
                   camera.height * across_,
                   camera.distance},
      surfaces_(surfaces),
      triangles_(fine_camera_.pixel_count(), kNothing),
      nearest_(triangles_.size(), std::numeric_limits<float>::lowest()) {
  uint32_t count = 0;
  for (const Surface& surface : surfaces) {
    first_triangles_.push_back(count);
    count += static_cast<uint32_t>(surface.mesh.triangles.size());
  }
  const auto bands = static_cast<int>(effort.threads);
  parallel_for(bands, effort.threads, [&](int band) {
    for (size_t s = 0; s < surfaces.size(); ++s) {
      const Surface& surface = surfaces[s];
      if (surface.is_backdrop &&
          surface.normals[0][0].dot(camera.towards_eye(surface.mesh.positions[0])) <= 0)
        continue;
      const uint32_t first = first_triangles_[s];
      rasterise(fine_camera_, surface.mesh, Rows::band(fine_camera_.height, band, bands),
                [&](size_t sample, size_t triangle, float nearness) {
                  if (nearness <= nearest_[sample]) return;
                  nearest_[sample] = nearness;
                  triangles_[sample] = first + static_cast<uint32_t>(triangle);
                });
    }
  });
}

bool VisibleSurfaces::is_uniform(int x, int y) const {
  const uint32_t middle = triangles_[sample_index(x, y, middle_sample())];
  const auto adjoins = [&](uint32_t id) {
    const size_t s = surface_of(middle);
    if (id == kNothing || middle == kNothing || !surfaces_[s].is_cloth || surface_of(id) != s) return false;
    return are_joined(surfaces_[s].mesh, middle - first_triangles_[s], id - first_triangles_[s]);
  };
  for (int row = y * across_; row < (y + 1) * across_; ++row) {
    for (const uint32_t id : std::span(triangles_).subspan(fine_camera_.index(x * across_, row), across_)) {
      if (id != middle && !adjoins(id)) return false;
    }
  }
  return true;
}

double VisibleSurfaces::open_fraction(int x, int y, double nearness) const {
  double open = 0;
  for (int sample = 0; sample < samples(); ++sample)
    open += nearness * across_ >= nearest_[sample_index(x, y, sample)] ? 1 : 0;
  return open / samples();
}

std::optional<SurfacePoint> VisibleSurfaces::at(int x, int y, int sample) const {
  const uint32_t id = triangles_[sample_index(x, y, sample)];
  if (id == kNothing) return std::nullopt;
  const size_t s = surface_of(id);
  return point_seen(fine_camera_, x * across_ + sample % across_, y * across_ + sample / across_,
                    surfaces_[s], id - first_triangles_[s]);
}

}  // namespace muslin::tools
