#pragma once

#include <optional>
#include <span>

#include "tools/render/raster.h"

namespace muslin::tools {

/// A camera apart from its image's size.
struct Viewpoint {
  Vector3 target = Vector3::Zero();
  double azimuth = 0;    ///< From -Y towards +X [rad].
  double elevation = 0;  ///< [rad]
  double distance = 1;   ///< [m]
  double width = 1;      ///< What must fit into the image, at the target's depth [m].
  double height = 1;

  [[nodiscard]] Basis axes() const;
  [[nodiscard]] Camera camera(int pixels_across, int pixels_down) const;
  void zoom(double factor);
};

/// The settings of a viewpoint that a user may choose.
struct Framing {
  std::optional<double> azimuth, elevation;  ///< [rad]
  std::optional<Vector3> target;
  double zoom = 1;
};

/// Takes in all the points. By default it is a three-quarter view from the front (-Y), which looks down more
/// steeply on what lies flat than on what hangs.
Viewpoint frame_points(std::span<const Vector3> points, const Framing& framing = {});

}  // namespace muslin::tools
