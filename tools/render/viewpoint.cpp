#include "tools/render/viewpoint.h"

#include <numbers>

namespace muslin::tools {
namespace {

constexpr double kFilledFraction = 0.86;
constexpr double kDegree = std::numbers::pi / 180;
constexpr double kAzimuth = 28 * kDegree;
constexpr double kElevationUpright = 12 * kDegree;
constexpr double kElevationFlat = 38 * kDegree;
constexpr double kEyeDistance = 2.5;  // in sizes of the subject

}  // namespace

Basis Viewpoint::axes() const {
  const Vector3 right{std::cos(azimuth), std::sin(azimuth), 0};
  const Vector3 back{right.y() * std::cos(elevation), -right.x() * std::cos(elevation), std::sin(elevation)};
  return {right, back.cross(right), back};
}

Camera Viewpoint::camera(int pixels_across, int pixels_down) const {
  return {axes(),        target,      std::min(pixels_across / width, pixels_down / height),
          pixels_across, pixels_down, distance};
}

void Viewpoint::zoom(double factor) {
  width /= factor;
  height /= factor;
}

Viewpoint frame_points(std::span<const Vector3> points, const Framing& framing) {
  const Bounds box = bounds_of(points);
  const Vector3 size = box.sizes();
  const double uprightness = size.z() / size.maxCoeff();
  Viewpoint view{box.center(), framing.azimuth.value_or(kAzimuth),
                 framing.elevation.value_or(std::lerp(kElevationFlat, kElevationUpright, uprightness)),
                 kEyeDistance * size.norm()};
  // Moving the eye changes the perspective a little, so it takes a few rounds to centre the points.
  Bounds seen;
  for (int round = 0; round < 3; ++round) {
    const Camera camera{view.axes(), view.target, 1, 0, 0, view.distance};
    seen = {};
    for (const Vector3& point : points) seen.extend(camera.project(point));
    view.target = camera.unproject(seen.center().x(), seen.center().y());
  }
  const double min_size = 0.05 * size.norm();
  view.width = std::max(seen.sizes().x(), min_size);
  view.height = std::max(seen.sizes().y(), min_size);
  view.zoom(kFilledFraction * framing.zoom);
  view.target = framing.target.value_or(view.target);
  return view;
}

}  // namespace muslin::tools
