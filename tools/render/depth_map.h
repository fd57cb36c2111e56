#pragma once

#include <vector>

#include "tools/render/visible_surfaces.h"

namespace muslin::tools {

/// What casts shadows in depth maps of one size. Cloth is no finer than such a map can show.
struct Casters {
  Casters(const Drawing& drawing, int map_size);

  int size;
  Vector3 centre;
  double scale;                         ///< Texels a metre.
  std::vector<Eigen::Vector3f> points;  ///< From the centre, in texels.
  std::vector<Triangle> triangles;

 private:
  void add(const Surface& surface);
};

/// A shadow map for parallel light from one direction.
class DepthMap {
 public:
  DepthMap(const Vector3& to_light, const Casters& casters);

  [[nodiscard]] Vector3 to_light() const { return view_.axes.w; }

  /// The light on a point, from 0 to 1, blended between four texels. A shadow fades out over `reach` sizes of
  /// the subject from what casts it.
  [[nodiscard]] double light_on(const SurfacePoint& point, double reach = kInfinity) const;

 private:
  void fill(const Eigen::Vector3f& a, const Eigen::Vector3f& b, const Eigen::Vector3f& c);

  Camera view_;
  std::vector<float> nearest_;
};

}  // namespace muslin::tools
