#include <numbers>
#include <numeric>

#include "src/fabrics/specimen.h"

namespace muslin::fabrics {
namespace {

constexpr double kSupportRadius = 0.09;  // [m]
constexpr double kTwoPi = 2 * std::numbers::pi;

/// Evenly spaced vertices on a circle, the first of them on the X axis.
struct Ring {
  uint32_t start, count;

  [[nodiscard]] uint32_t vertex(uint32_t k) const { return start + k % count; }
  /// The polar angle of the middle of the edge after vertex k, in revolutions.
  [[nodiscard]] double bearing(uint32_t k) const { return (k + 0.5) / count; }
};

Ring add_ring(double radius, double cell, Mesh& mesh) {
  const Ring ring{static_cast<uint32_t>(mesh.positions.size()),
                  static_cast<uint32_t>(std::lround(kTwoPi * radius / cell))};
  for (uint32_t k = 0; k < ring.count; ++k) {
    const double angle = kTwoPi * k / ring.count;
    mesh.positions.emplace_back(radius * std::cos(angle), radius * std::sin(angle), 0);
  }
  return ring;
}

/// Gives each edge of both rings a triangle, in the order of their bearings.
void join_rings(const Ring& inner, const Ring& outer, Mesh& mesh) {
  for (uint32_t i = 0, o = 0; i < inner.count || o < outer.count;) {
    Triangle& triangle = mesh.triangles.emplace_back(Triangle{inner.vertex(i), outer.vertex(o)});
    triangle[2] = inner.bearing(i) < outer.bearing(o) ? inner.vertex(++i) : outer.vertex(++o);
  }
}

/// The tester holds the middle between two discs. That part is one fan of clamped triangles. As in the
/// cantilever, the edge of the discs lies halfway between two clamped rings.
Specimen make_disc(double diameter, double cell) {
  Specimen disc;
  disc.overhang = diameter / 2 - kSupportRadius;
  Mesh& mesh = disc.mesh;
  mesh.positions.emplace_back(0, 0, 0);
  const auto rings = static_cast<int>(std::lround(disc.overhang / (cell * std::numbers::sqrt3 / 2)));
  const double spacing = disc.overhang / (rings + 0.5);
  Ring inner = add_ring(kSupportRadius - spacing / 2, cell, mesh);
  for (uint32_t k = 0; k < inner.count; ++k)
    mesh.triangles.push_back({0, inner.vertex(k), inner.vertex(k + 1)});
  for (int ring = 0; ring <= rings; ++ring) {
    const Ring outer = add_ring(kSupportRadius + (ring + 0.5) * spacing, cell, mesh);
    join_rings(inner, outer, mesh);
    inner = outer;
    if (ring == 0) disc.clamped.resize(mesh.positions.size());
  }
  std::iota(disc.clamped.begin(), disc.clamped.end(), 0);
  return disc;
}

}  // namespace

std::pair<muslin_drape, Settled> test_drape(const muslin_fabric& fabric, const muslin_world_def& world,
                                            double diameter, double cell) {
  require_range("diameter", std::round(1e6 * diameter) / 1e6, 0.24, 0.36);
  require_range("cell", std::round(1e6 * cell) / 1e6, 0.002, 0.015);
  const Specimen disc = make_disc(diameter, cell);
  Settled settled = settle(disc, fabric, world);
  const double support = std::numbers::pi * kSupportRadius * kSupportRadius;
  const double flat_ring = footprint(to_floats(disc.mesh.positions), disc.mesh) - support;
  const muslin_drape result{0, settled.at_rest,
                            (footprint(settled.positions, disc.mesh) - support) / flat_ring};
  return {result, std::move(settled)};
}

}  // namespace muslin::fabrics
