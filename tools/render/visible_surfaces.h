#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tools/render/drawing.h"
#include "tools/render/raster.h"

namespace muslin::tools {

/// A point on a surface. Its normals are on the side that the camera sees.
struct SurfacePoint {
  const Surface* surface = nullptr;
  uint32_t triangle = 0;
  Vector3 weights = Vector3::Zero();  ///< Of the triangle's corners.
  Vector3 position = Vector3::Zero();
  Vector3 normal = Vector3::Zero();
  Vector3 face_normal = Vector3::Zero();
  bool is_back = false;
};

/// The point of a triangle that a camera sees in the middle of a pixel.
SurfacePoint point_seen(const Camera& camera, int x, int y, const Surface& surface, uint32_t triangle);

/// A visibility buffer, with one or more samples in each pixel. The surfaces must outlive it.
class VisibleSurfaces {
 public:
  VisibleSurfaces(const Camera& camera, std::span<const Surface> surfaces, Effort effort);

  [[nodiscard]] int samples_across() const { return across_; }
  [[nodiscard]] int samples() const { return across_ * across_; }
  /// The camera that has one pixel for each sample.
  [[nodiscard]] const Camera& fine_camera() const { return fine_camera_; }
  /// The depth buffer's value at a pixel of the fine camera.
  [[nodiscard]] float nearness(size_t sample) const { return nearest_[sample]; }

  [[nodiscard]] std::optional<SurfacePoint> at(int x, int y, int sample) const;
  [[nodiscard]] int middle_sample() const { return samples() / 2; }

  /// Whether the middle sample can stand for the pixel: all show nothing, one triangle, or one patch of
  /// cloth.
  [[nodiscard]] bool is_uniform(int x, int y) const;

  /// The fraction of the pixel in which nothing hides a point of that nearness, as the pixels' camera counts
  /// it.
  [[nodiscard]] double open_fraction(int x, int y, double nearness) const;

 private:
  static constexpr uint32_t kNothing = UINT32_MAX;

  [[nodiscard]] size_t sample_index(int x, int y, int sample) const {
    return fine_camera_.index(x * across_ + sample % across_, y * across_ + sample / across_);
  }

  [[nodiscard]] size_t surface_of(uint32_t id) const {
    return static_cast<size_t>(std::ranges::upper_bound(first_triangles_, id) - first_triangles_.begin()) - 1;
  }

  int across_;
  Camera fine_camera_;
  std::span<const Surface> surfaces_;
  std::vector<uint32_t> first_triangles_;  ///< Of each surface, counting through them all.
  std::vector<uint32_t> triangles_;        ///< For each sample.
  std::vector<float> nearest_;
};

}  // namespace muslin::tools
