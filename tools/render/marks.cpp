#include "tools/render/marks.h"

#include "src/geometry/closest.h"
#include "tools/render/colours.h"

namespace muslin::tools {
namespace {

/// The opacity of a hidden marker.
constexpr double kGhost = 0.4;
/// The opacity of the most distant thread.
constexpr double kFarthestThread = 0.35;
/// Marks shrink with the image only down to this size, or they would vanish.
constexpr int kMinSide = 600;
const Vector3 kHaloColour{0.9, 0.9, 0.9};

/// A line with round ends, in a camera's pixels. A dot has no length.
struct Stroke {
  Vector3 from = Vector3::Zero(), to = Vector3::Zero();
  Vector3 colour = Vector3::Zero();
  double radius = 0;
  double opacity = 1;
  double hidden_opacity = 0;
};

void draw_stroke(const Camera& camera, const Stroke& stroke, const VisibleSurfaces& visible, Image& image) {
  // A stroke that is thinner than a pixel is drawn fainter instead.
  const double radius = std::max(stroke.radius, 0.5), strength = stroke.radius / radius;
  const Vector2 from = stroke.from.head<2>(), to = stroke.to.head<2>();
  const auto pixels = [&](double a, double b, int size) {
    const auto limit = [&](double value) {
      return static_cast<int>(std::min(1.0 * size, std::max(0.0, value)));
    };
    return std::pair(limit(std::min(a, b) - radius), limit(std::max(a, b) + radius + 1));
  };
  const auto [left, right] = pixels(from.x(), to.x(), camera.width);
  const auto [top, bottom] = pixels(from.y(), to.y(), camera.height);
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      const Vector2 pixel(x + 0.5, y + 0.5);
      const Vector3 closest = mix(stroke.from, stroke.to, closest_fraction(pixel, from, to));
      const double cover = radius + 0.5 - (closest.head<2>() - pixel).norm();
      if (!(cover > 0)) continue;
      // Brought forward, so that the surface that it lies on does not cut into it.
      const double open = visible.open_fraction(x, y, closest.z() + 2 * radius + 1);
      const double opacity = std::lerp(stroke.hidden_opacity, stroke.opacity, open);
      uint8_t* rgb = &image.rgb[3 * camera.index(x, y)];
      to_srgb(mix(from_srgb(rgb), stroke.colour, std::min(cover, 1.0) * strength * opacity), rgb);
    }
  }
}

}  // namespace

void draw_marks(const Camera& camera, const Drawing& drawing, const VisibleSurfaces& visible, Image& image) {
  const double unit = std::max(std::min(camera.width, camera.height), kMinSide) / 1000.0;
  std::vector<Stroke> strokes, markers;
  for (const auto& [from, to, colour, width] : drawing.threads) {
    if (camera.overshoot(from) < 0 && camera.overshoot(to) < 0)
      strokes.push_back({camera.project(from), camera.project(to), colour, width * unit / 2});
  }
  for (const auto& [position, colour, radius, is_marker] : drawing.dots) {
    if (camera.overshoot(position) >= 0) continue;
    const Vector3 place = camera.project(position);
    (is_marker ? markers : strokes)
        .push_back({place, place, colour, radius * unit, 1, is_marker ? kGhost : 0});
  }

  Bounds seen;
  for (const Stroke& stroke : strokes) seen.extend(stroke.from);
  // The depth range has a minimum, so that cloth which faces the camera does not fade.
  const double depth = std::max(seen.sizes().z(), 0.2 * seen.sizes().norm());
  for (Stroke& stroke : strokes) {
    if (depth > 0) stroke.opacity = std::lerp(1, kFarthestThread, (seen.max().z() - stroke.from.z()) / depth);
    draw_stroke(camera, stroke, visible, image);
  }
  for (Stroke halo : markers) {
    halo.colour = kHaloColour;
    halo.radius *= 1.25;
    halo.hidden_opacity = 0;
    draw_stroke(camera, halo, visible, image);
  }
  for (const Stroke& marker : markers) draw_stroke(camera, marker, visible, image);
}

}  // namespace muslin::tools
