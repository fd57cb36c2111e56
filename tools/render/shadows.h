#pragma once

#include <span>
#include <vector>

#include "tools/render/visible_surfaces.h"

namespace muslin::tools {

/// The shares of two lights that reach a point, from 0 to 1.
struct Exposure {
  double lamp = 1;  ///< A broad lamp, whose shadows are soft.
  double sky = 1;   ///< Even light from all around, whose shadows are ambient occlusion.
};

/// Shadows on what a camera sees. Each light is many directions with a depth map each. A pixel tests only a
/// few of them, and its neighbours in a repeating tile test the rest.
class Shadows {
 public:
  /// Only what lies in line with `subject` casts shadows.
  Shadows(const Camera& camera, const VisibleSurfaces& visible, std::span<const Surface> surfaces,
          const Bounds& subject, Vec3 to_lamp);

  /// For a point seen in pixel (x, y).
  [[nodiscard]] Exposure at(int x, int y, const SurfacePoint& point) const;

 private:
  /// One pixel's tests. The sky's are weighted by how squarely their directions meet the surface.
  struct Probe {
    float nearness = 0;  ///< To the camera, in pixels.
    float lamp = 0;
    float sky = 0;
    float sky_weight = 0;
    const Surface* surface = nullptr;
  };

  Camera camera_;
  std::vector<Probe> probes_;
};

}  // namespace muslin::tools
