#include "tools/render/shadows.h"

#include <algorithm>
#include <numbers>

#include "tools/render/parallel.h"

namespace muslin::tools {
namespace {

constexpr int kTile = 4;
constexpr int kTilePixels = kTile * kTile;
constexpr int kSkyDirectionsPerPixel = 5;
constexpr int kSkyMapSize = 384;
constexpr int kLampMapSize = 768;
constexpr double kLampAngularRadius = 0.14;  // [rad]

/// Further off, each of the sky's directions would cast a streak of its own.
constexpr double kSkyReach = 0.28;

/// Direction `index` of `count` that spread evenly within `angle` of `axis`, along a Fibonacci spiral.
Vector3 spread_direction(int index, int count, const Vector3& axis, double angle) {
  const double height = 1 - (1 - std::cos(angle)) * (index + 0.5) / count;
  const double radius = std::sqrt(1 - height * height);
  const double azimuth = 2 * std::numbers::pi * std::numbers::phi * index;
  return Basis::around(axis).to_world({radius * std::cos(azimuth), radius * std::sin(azimuth), height});
}

}  // namespace

Shadows::Shadows(const Camera& camera, const VisibleSurfaces& visible, const Drawing& drawing,
                 const Vector3& to_lamp, Effort effort)
    : camera_(camera) {
  if (effort.is_draft) {
    draft_lamp_.emplace(to_lamp, Casters(drawing, kSkyMapSize));
    return;
  }
  probes_.resize(camera.pixel_count());
  const Casters for_lamp(drawing, kLampMapSize), for_sky(drawing, kSkyMapSize);
  parallel_for(kTilePixels, effort.threads, [&](int slot) {
    probe_slot(slot, visible, for_lamp, for_sky, to_lamp, effort.is_fine ? 2 : 1);
  });
}

void Shadows::probe_slot(int slot, const VisibleSurfaces& visible, const Casters& for_lamp,
                         const Casters& for_sky, const Vector3& to_lamp, int lamp_count) {
  std::vector<DepthMap> lamps, skies;
  for (int k = 0; k < lamp_count; ++k) {
    const Vector3 direction =
        spread_direction(k * kTilePixels + slot, lamp_count * kTilePixels, to_lamp, kLampAngularRadius);
    lamps.emplace_back(direction, for_lamp);
  }
  for (int k = 0; k < kSkyDirectionsPerPixel; ++k) {
    const Vector3 direction = spread_direction(k * kTilePixels + slot, kSkyDirectionsPerPixel * kTilePixels,
                                               {0, 0, 1}, std::numbers::pi);
    skies.emplace_back(direction, for_sky);
  }

  const auto probe_at = [&](const SurfacePoint& point) {
    Probe probe{.position = (point.position - camera_.target).cast<float>(), .surface = point.surface};
    for (const DepthMap& lamp : lamps) probe.lamp += static_cast<float>(lamp.light_on(point) / lamp_count);
    for (const DepthMap& sky : skies) {
      const double weight = point.normal.dot(sky.to_light());
      if (weight <= 0) continue;
      probe.sky_weight += static_cast<float>(weight);
      probe.sky += static_cast<float>(weight * sky.light_on(point, kSkyReach));
    }
    return probe;
  };
  for (int y = slot / kTile; y < camera_.height; y += kTile) {
    for (int x = slot % kTile; x < camera_.width; x += kTile) {
      if (const auto point = visible.at(x, y, visible.middle_sample()))
        probes_[camera_.index(x, y)] = probe_at(*point);
    }
  }
}

Exposure Shadows::at(int x, int y, const SurfacePoint& point) const {
  if (draft_lamp_) return {draft_lamp_->light_on(point), 1};
  // A tent twice as wide as the tile weighs each of the tile's pixels equally.
  constexpr int kReach = kTile - 1;
  // Probes further than this from the point's tangent plane, in pixels, are on another layer.
  constexpr double kLayerGap = 3;
  const Vector3 normal = point.face_normal * camera_.scale_at(point.position);
  const double level = normal.dot(point.position - camera_.target);

  Exposure sum{0, 0};
  Exposure total{0, 0};
  for (int row = std::max(y - kReach, 0); row <= std::min(y + kReach, camera_.height - 1); ++row) {
    for (int column = std::max(x - kReach, 0); column <= std::min(x + kReach, camera_.width - 1); ++column) {
      const Probe& probe = probes_[camera_.index(column, row)];
      const double off_plane = normal.dot(probe.position.cast<double>()) - level;
      if (probe.surface != point.surface || std::abs(off_plane) > kLayerGap) continue;
      const double weight = (kTile - std::abs(column - x)) * (kTile - std::abs(row - y));
      sum.lamp += weight * probe.lamp;
      total.lamp += weight;
      sum.sky += weight * probe.sky;
      total.sky += weight * probe.sky_weight;
    }
  }
  return {total.lamp > 0 ? sum.lamp / total.lamp : 1, total.sky > 0 ? sum.sky / total.sky : 1};
}

}  // namespace muslin::tools
