#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tools/render/raster.h"
#include "tools/render/surface.h"

namespace muslin::tools {

/// A point on a surface. Its normals are on the side that the camera sees.
struct SurfacePoint {
  const Surface* surface = nullptr;
  Vec3 position;
  Vec3 normal;
  Vec3 face_normal;
};

/// What a camera sees, at several samples in each pixel. The surfaces must outlive it.
class VisibleSurfaces {
 public:
  static constexpr int kSamplesAcross = 2;
  static constexpr int kSamples = kSamplesAcross * kSamplesAcross;

  VisibleSurfaces(const Camera& camera, std::span<const Surface> surfaces);

  [[nodiscard]] std::optional<SurfacePoint> at(int x, int y, int sample = 0) const;

  /// Whether the pixel's samples all show the same triangle, or all show nothing.
  [[nodiscard]] bool is_uniform(int x, int y) const;

 private:
  static constexpr uint32_t kNothing = UINT32_MAX;

  [[nodiscard]] uint32_t triangle_at(int x, int y, int sample) const;

  Camera fine_camera_;  ///< One pixel for each sample.
  std::span<const Surface> surfaces_;
  std::vector<uint32_t> first_triangles_;  ///< Of each surface, counting through them all.
  std::vector<uint32_t> triangles_;        ///< For each sample.
};

}  // namespace muslin::tools
