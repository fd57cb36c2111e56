#include "tools/render/shadows.h"

#include <algorithm>
#include <limits>
#include <numbers>

namespace muslin::tools {
namespace {

constexpr int kTile = 4;
constexpr int kTilePixels = kTile * kTile;
constexpr int kSkyDirectionsPerPixel = 5;
constexpr int kSkyMapSize = 384;
constexpr int kLampMapSize = 768;
constexpr double kLampAngularRadius = 0.17;  // [rad]

/// Direction `index` of `count` that spread evenly within `angle` of `axis`, along a Fibonacci spiral.
Vec3 spread_direction(int index, int count, Vec3 axis, double angle) {
  const double height = 1 - (1 - std::cos(angle)) * (index + 0.5) / count;
  const double radius = std::sqrt(1 - height * height);
  const double turn = 2 * std::numbers::pi * std::numbers::phi * index;
  return Basis::around(axis).to_world({radius * std::cos(turn), radius * std::sin(turn), height});
}

class DepthMap {
 public:
  DepthMap(Vec3 to_light, int size, std::span<const Surface> surfaces, const Bounds& subject)
      : view_{Basis::around(to_light), subject.center(), size / norm(subject.size()), size, size},
        nearest_(view_.pixel_count(), std::numeric_limits<float>::lowest()) {
    for (const Surface& surface : surfaces) {
      if (surface.is_backdrop) continue;
      rasterise(view_, surface.mesh, [&](size_t texel, size_t /*triangle*/, float nearness) {
        nearest_[texel] = std::max(nearest_[texel], nearness);
      });
    }
  }

  [[nodiscard]] Vec3 to_light() const { return view_.axes.w; }

  [[nodiscard]] bool lights(const SurfacePoint& point) const {
    // Lifted by more than a texel, or the surface would shadow itself in stripes.
    constexpr double kLiftTexels = 1.5;
    const Vec3 p = view_.project(point.position + point.normal * (kLiftTexels / view_.scale));
    const bool on_map = p.x >= 0 && p.y >= 0 && p.x < view_.width && p.y < view_.height;
    return !on_map || p.z + 1 >= nearest_[view_.index(static_cast<int>(p.x), static_cast<int>(p.y))];
  }

 private:
  Camera view_;
  std::vector<float> nearest_;
};

}  // namespace

Shadows::Shadows(const Camera& camera, const VisibleSurfaces& visible, std::span<const Surface> surfaces,
                 const Bounds& subject, Vec3 to_lamp)
    : camera_(camera), probes_(camera.pixel_count()) {
  for (int slot = 0; slot < kTilePixels; ++slot) {
    const DepthMap lamp(spread_direction(slot, kTilePixels, to_lamp, kLampAngularRadius), kLampMapSize,
                        surfaces, subject);
    std::vector<DepthMap> skies;
    for (int k = 0; k < kSkyDirectionsPerPixel; ++k) {
      const Vec3 direction = spread_direction(k * kTilePixels + slot, kSkyDirectionsPerPixel * kTilePixels,
                                              {0, 0, 1}, std::numbers::pi);
      skies.emplace_back(direction, kSkyMapSize, surfaces, subject);
    }

    const auto probe_at = [&](const SurfacePoint& point) {
      Probe probe{.nearness = static_cast<float>(camera.project(point.position).z),
                  .lamp = static_cast<float>(lamp.lights(point)),
                  .surface = point.surface};
      for (const DepthMap& sky : skies) {
        const auto weight = static_cast<float>(dot(point.normal, sky.to_light()));
        if (weight <= 0) continue;
        probe.sky_weight += weight;
        if (sky.lights(point)) probe.sky += weight;
      }
      return probe;
    };
    for (int y = slot / kTile; y < camera.height; y += kTile) {
      for (int x = slot % kTile; x < camera.width; x += kTile) {
        if (const auto point = visible.at(x, y)) probes_[camera.index(x, y)] = probe_at(*point);
      }
    }
  }
}

Exposure Shadows::at(int x, int y, const SurfacePoint& point) const {
  // A tent twice as wide as the tile weighs each of the tile's pixels equally.
  constexpr int kReach = kTile - 1;
  // Probes further than this from the point's tangent plane, in pixels, are on another layer.
  constexpr double kLayerGap = 3;
  const double nearness = camera_.project(point.position).z;
  const Vec3 normal = camera_.axes.to_local(point.face_normal);

  Exposure sum{0, 0};
  Exposure total{0, 0};
  for (int row = std::max(y - kReach, 0); row <= std::min(y + kReach, camera_.height - 1); ++row) {
    for (int column = std::max(x - kReach, 0); column <= std::min(x + kReach, camera_.width - 1); ++column) {
      const Probe& probe = probes_[camera_.index(column, row)];
      const double off_plane =
          normal.x * (column - x) - normal.y * (row - y) + normal.z * (probe.nearness - nearness);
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
