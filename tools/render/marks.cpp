#include "tools/render/marks.h"

#include "tools/render/colours.h"

namespace muslin::tools {
namespace {

/// How strongly a hidden marker shows.
constexpr double kGhost = 0.4;
/// How strongly the most distant thread shows.
constexpr double kFarthestThread = 0.35;
/// Marks shrink with the image only down to this size, or they would vanish.
constexpr int kLeastSide = 600;
const Vector3 kMarkerRim{0.9, 0.9, 0.9};

/// A line with round ends, in a camera's pixels. A dot has no length.
struct Stroke {
  Vector3 from = Vector3::Zero(), to = Vector3::Zero();
  Vector3 colour = Vector3::Zero();
  double radius = 0;
  double opacity = 1;
  double hidden_opacity = 0;
};

void draw_stroke(const Camera& camera, const Stroke& stroke, const VisibleSurfaces& visible, Image& image) {
  // What is thinner than a pixel is drawn fainter instead.
  const double radius = std::max(stroke.radius, 0.5), strength = stroke.radius / radius;
  const Vector3 span = stroke.to - stroke.from;
  const double length_squared = std::max(span.x() * span.x() + span.y() * span.y(), 1e-12);
  const auto pixels = [&](double a, double b, int size) {
    const auto limit = [&](double value) {
      return static_cast<int>(std::min(1.0 * size, std::max(0.0, value)));
    };
    return std::pair(limit(std::min(a, b) - radius), limit(std::max(a, b) + radius + 1));
  };
  const auto [left, right] = pixels(stroke.from.x(), stroke.to.x(), camera.width);
  const auto [top, bottom] = pixels(stroke.from.y(), stroke.to.y(), camera.height);
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      const Vector3 arm = Vector3{x + 0.5, y + 0.5, 0} - stroke.from;
      const double along = std::clamp((arm.x() * span.x() + arm.y() * span.y()) / length_squared, 0.0, 1.0);
      const double cover =
          radius + 0.5 - Vector3{arm.x() - span.x() * along, arm.y() - span.y() * along, 0}.norm();
      if (!(cover > 0)) continue;
      // Brought forward, so that the surface that it lies on does not cut into it.
      const double open = visible.share_open(x, y, stroke.from.z() + span.z() * along + 2 * radius + 1);
      const double opacity = std::lerp(stroke.hidden_opacity, stroke.opacity, open);
      uint8_t* rgb = &image.rgb[3 * camera.index(x, y)];
      const Vector3 colour =
          mix(from_srgb(rgb[0], rgb[1], rgb[2]), stroke.colour, std::min(cover, 1.0) * strength * opacity);
      for (const double channel : {colour.x(), colour.y(), colour.z()}) *rgb++ = to_srgb(channel);
    }
  }
}

}  // namespace

void draw_marks(const Camera& camera, const Drawing& drawing, const VisibleSurfaces& visible, Image& image) {
  const double unit = std::max(std::min(camera.width, camera.height), kLeastSide) / 1000.0;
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
  // Cloth that lies flat to the eye has no far side.
  const double depth = std::max(seen.sizes().z(), 0.2 * seen.sizes().norm());
  for (Stroke& stroke : strokes) {
    if (depth > 0) stroke.opacity = std::lerp(1, kFarthestThread, (seen.max().z() - stroke.from.z()) / depth);
    draw_stroke(camera, stroke, visible, image);
  }
  for (Stroke rim : markers) {
    rim.colour = kMarkerRim;
    rim.radius *= 1.25;
    rim.hidden_opacity = 0;
    draw_stroke(camera, rim, visible, image);
  }
  for (const Stroke& marker : markers) draw_stroke(camera, marker, visible, image);
}

}  // namespace muslin::tools
