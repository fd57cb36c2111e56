#include "tools/render/shading.h"

#include <algorithm>

#include "tools/render/colours.h"
#include "tools/render/marks.h"
#include "tools/render/parallel.h"
#include "tools/render/shadows.h"
#include "tools/render/texture.h"

namespace muslin::tools {
namespace {

/// The lamp's direction in the camera's axes: high on the right, so that its light rakes across the cloth.
const Vector3 kToLamp{0.42, 0.55, 0.7};

constexpr double kLampStrength = 0.72;
constexpr double kSkyStrength = 0.46;
constexpr double kBouncedLight = 0.05;
/// Fibres that stand off a fabric catch the light where it turns away from the eye.
constexpr double kSheen = 0.03;

/// A fabric's wrong side has this much of a pale grey.
constexpr double kBackPallor = 0.18;
const Vector3 kPaleGrey{0.7, 0.7, 0.7};

/// A veil that faces the eye lets through exp(-this) of the light. At a slant it is denser.
constexpr double kVeilDepth = 0.38;
constexpr double kMinVeilCosine = 0.2;

/// A backdrop fades into the background between these distances, in sizes of the subject.
constexpr double kFadeStart = 1.5;
constexpr double kFadeEnd = 12;

class Studio {
 public:
  Studio(const Camera& camera, const Drawing& drawing, Effort effort)
      : camera_(camera),
        drawing_(drawing),
        subject_size_(drawing.subject.sizes().norm()),
        to_lamp_(direction_of(camera.axes.to_world(kToLamp))),
        visible_(camera, drawing.solids, effort),
        shadows_(camera, visible_, drawing, to_lamp_, effort) {}

  [[nodiscard]] const VisibleSurfaces& visible() const { return visible_; }

  void paint(Rows rows, Image& image) const {
    const std::vector<Haze> haze = gather_veils(rows);
    for (int y = rows.begin; y < rows.end; ++y) {
      for (int x = 0; x < camera_.width; ++x) {
        Vector3 colour = solid_colour(x, y);
        if (!haze.empty()) colour = haze[camera_.index(x, y - rows.begin)].over(colour);
        to_srgb(colour, &image.rgb[3 * camera_.index(x, y)]);
      }
    }
  }

 private:
  /// The veils in a pixel. Their colours are averaged, so their order does not matter.
  struct Haze {
    Vector3 colour = Vector3::Zero();  ///< Times depth.
    double depth = 0;

    [[nodiscard]] Vector3 over(const Vector3& behind) const {
      return depth > 0 ? mix(colour * (1 / depth), behind, std::exp(-depth)) : behind;
    }
  };

  [[nodiscard]] Vector3 albedo(const SurfacePoint& point, double facing) const {
    const Surface& surface = *point.surface;
    if (!surface.fractions.empty()) {
      const auto [a, b, c] = surface.mesh.triangles[point.triangle];
      return ramp_colour(
          blend<double>({surface.fractions[a], surface.fractions[b], surface.fractions[c]}, point.weights));
    }
    Vector3 colour = surface.colour;
    if (surface.texture) {
      // The pattern is in metres, so a pixel covers as much of it as of the surface.
      const double blur = 1.2 / (camera_.scale_at(point.position) * std::sqrt(std::max(facing, 0.02)));
      colour = surface.texture->colour(blend(surface.mesh.uv[point.triangle], point.weights), blur, colour);
    }
    return point.is_back && surface.is_cloth ? mix(colour, kPaleGrey, kBackPallor) : colour;
  }

  [[nodiscard]] double facing(const SurfacePoint& point) const {
    return std::abs(point.normal.dot(direction_of(camera_.towards_eye(point.position))));
  }

  [[nodiscard]] Vector3 shade(const SurfacePoint& point, Exposure exposure) const {
    const double lamp = kLampStrength * exposure.lamp * std::max(point.normal.dot(to_lamp_), 0.0);
    const double sky = kSkyStrength * exposure.sky * (0.85 + 0.15 * point.normal.z());
    const double light = lamp + sky + kBouncedLight;
    if (point.surface->is_backdrop) {
      const double away = (point.position - drawing_.subject.center()).norm() / subject_size_;
      const double fade = std::clamp((away - kFadeStart) / (kFadeEnd - kFadeStart), 0.0, 1.0);
      return mix(point.surface->colour * light, kBackground, fade * (2 - fade));
    }
    const double cosine = facing(point);
    const double sheen = kSheen * (1 - cosine) * (1 - cosine);
    return (albedo(point, cosine) + Vector3::Constant(sheen)) * light;
  }

  [[nodiscard]] Vector3 solid_colour(int x, int y) const {
    const int samples = visible_.is_uniform(x, y) ? 1 : visible_.samples();
    Vector3 sum = Vector3::Zero();
    std::optional<SurfacePoint> probed;
    Exposure exposure;
    for (int sample = 0; sample < samples; ++sample) {
      const std::optional<SurfacePoint> point =
          visible_.at(x, y, samples == 1 ? visible_.middle_sample() : sample);
      if (point && !(probed && are_side_by_side(*point, *probed))) {
        probed = point;
        exposure = shadows_.at(x, y, *point);
      }
      sum += point ? shade(*point, exposure) : kBackground;
    }
    return sum * (1.0 / samples);
  }

  [[nodiscard]] bool are_side_by_side(const SurfacePoint& a, const SurfacePoint& b) const {
    return a.surface == b.surface && (a.position - b.position).norm() * camera_.scale < 2;
  }

  /// Empty if there are no veils.
  [[nodiscard]] std::vector<Haze> gather_veils(Rows rows) const {
    std::vector<Haze> haze(drawing_.veils.empty() ? 0 : camera_.index(0, rows.end - rows.begin));
    const Camera& fine = visible_.fine_camera();
    const int across = visible_.samples_across();
    for (const Surface& veil : drawing_.veils) {
      const auto add = [&](size_t sample, size_t triangle, float nearness) {
        if (nearness < visible_.nearness(sample)) return;
        const auto x = static_cast<int>(sample % fine.width), y = static_cast<int>(sample / fine.width);
        const SurfacePoint point = point_seen(fine, x, y, veil, static_cast<uint32_t>(triangle));
        const double depth = kVeilDepth / std::max(facing(point), kMinVeilCosine) / visible_.samples();
        Haze& pixel = haze[camera_.index(x / across, y / across - rows.begin)];
        pixel.colour += shade(point, {}) * depth;
        pixel.depth += depth;
      };
      rasterise(fine, veil.mesh, {rows.begin * across, rows.end * across}, add);
    }
    return haze;
  }

  const Camera& camera_;
  const Drawing& drawing_;
  double subject_size_;
  Vector3 to_lamp_;
  VisibleSurfaces visible_;
  Shadows shadows_;
};

}  // namespace

Image render(const Camera& camera, const Drawing& drawing, Effort effort) {
  const Studio studio(camera, drawing, effort);
  Image image{camera.width, camera.height, std::vector<uint8_t>(3 * camera.pixel_count())};
  // More bands than threads, since the cloth lies in only some of them.
  const int bands = effort.threads > 1 ? 3 * static_cast<int>(effort.threads) : 1;
  parallel_for(bands, effort.threads,
               [&](int band) { studio.paint(Rows::band(camera.height, band, bands), image); });
  draw_marks(camera, drawing, studio.visible(), image);
  return image;
}

}  // namespace muslin::tools
