#pragma once

#include <optional>
#include <vector>

#include "tools/render/depth_map.h"

namespace muslin::tools {

/// The fractions of two lights that reach a point, from 0 to 1.
struct Exposure {
  double lamp = 1;  ///< A broad lamp, whose shadows are soft.
  double sky = 1;   ///< Even light from all around, whose shadows are ambient occlusion.
};

/// Shadows on what a camera sees. Each light is many directions with a depth map each. A pixel tests only a
/// few of them, and its neighbours in a repeating tile test the rest. A draft has one for the lamp alone.
class Shadows {
 public:
  Shadows(const Camera& camera, const VisibleSurfaces& visible, const Drawing& drawing,
          const Vector3& to_lamp, Effort effort);

  /// For a point seen in pixel (x, y).
  [[nodiscard]] Exposure at(int x, int y, const SurfacePoint& point) const;

 private:
  /// One pixel's tests. The sky's are weighted by how squarely their directions meet the surface.
  struct Probe {
    Eigen::Vector3f position = Eigen::Vector3f::Zero();  ///< From the camera's target.
    float lamp = 0;
    float sky = 0;
    float sky_weight = 0;
    const Surface* surface = nullptr;
  };

  void probe_slot(int slot, const VisibleSurfaces& visible, const Casters& for_lamp, const Casters& for_sky,
                  const Vector3& to_lamp, int lamp_count);

  Camera camera_;
  std::vector<Probe> probes_;
  std::optional<DepthMap> draft_lamp_;
};

}  // namespace muslin::tools
