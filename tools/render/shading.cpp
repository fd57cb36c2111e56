#include "tools/render/shading.h"

#include <algorithm>

#include "tools/render/shadows.h"

namespace muslin::tools {
namespace {

constexpr Vec3 kBackground{0.88, 0.87, 0.85};

/// In the axes of the camera. From high on the right, so that the light rakes across a front that faces left.
constexpr Vec3 kToLamp{0.42, 0.55, 0.7};

constexpr double kLampStrength = 0.72;
constexpr double kSkyStrength = 0.46;
constexpr double kBouncedLight = 0.05;
/// Fibres that stand off a fabric catch the light where it turns away from the eye.
constexpr double kSheen = 0.05;

Vec3 shade(const SurfacePoint& point, Exposure exposure, Vec3 to_lamp, Vec3 to_eye) {
  const double lamp = kLampStrength * exposure.lamp * std::max(dot(point.normal, to_lamp), 0.0);
  const double sky = kSkyStrength * exposure.sky * (0.85 + 0.15 * point.normal.z);
  const double grazing = 1 - std::abs(dot(point.normal, to_eye));
  const double sheen = kSheen * grazing * grazing;
  return (point.surface->colour + Vec3{sheen, sheen, sheen}) * (lamp + sky + kBouncedLight);
}

uint8_t to_srgb(double linear) {
  const double encoded = linear > 0.0031308 ? 1.055 * std::pow(linear, 1 / 2.4) - 0.055 : 12.92 * linear;
  return static_cast<uint8_t>(std::lround(255 * std::clamp(encoded, 0.0, 1.0)));
}

}  // namespace

Image render(const Camera& camera, std::span<const Surface> surfaces, const Bounds& subject) {
  const Vec3 to_lamp = normalized(camera.axes.to_world(kToLamp));
  const VisibleSurfaces visible(camera, surfaces);
  const Shadows shadows(camera, visible, surfaces, subject, to_lamp);

  Image image{camera.width, camera.height, {}};
  image.rgb.reserve(3 * camera.pixel_count());
  for (int y = 0; y < camera.height; ++y) {
    for (int x = 0; x < camera.width; ++x) {
      const int samples = visible.is_uniform(x, y) ? 1 : VisibleSurfaces::kSamples;
      Vec3 sum;
      for (int sample = 0; sample < samples; ++sample) {
        const std::optional<SurfacePoint> point = visible.at(x, y, sample);
        sum += point ? shade(*point, shadows.at(x, y, *point), to_lamp, camera.axes.w) : kBackground;
      }
      for (const double channel : {sum.x, sum.y, sum.z}) image.rgb.push_back(to_srgb(channel / samples));
    }
  }
  return image;
}

}  // namespace muslin::tools
