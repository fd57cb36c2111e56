#include "tools/fabric/drape.h"

#include <numbers>
#include <numeric>

#include "tools/common/gauge.h"

namespace muslin::tools {
namespace {

constexpr double kSupportRadius = DrapeSetup::kSupportDiameter / 2;
constexpr double kTurn = 2 * std::numbers::pi;

/// Evenly spaced vertices on a circle, the first of them on the X axis.
struct Ring {
  uint32_t start, count;

  [[nodiscard]] uint32_t vertex(uint32_t k) const { return start + k % count; }
  /// Of the middle of the edge after vertex k, in turns.
  [[nodiscard]] double bearing(uint32_t k) const { return (k + 0.5) / count; }
};

Ring add_ring(double radius, double cell, Mesh& mesh) {
  const Ring ring{static_cast<uint32_t>(mesh.positions.size()),
                  static_cast<uint32_t>(std::lround(kTurn * radius / cell))};
  for (uint32_t k = 0; k < ring.count; ++k) {
    const double angle = kTurn * k / ring.count;
    mesh.positions.push_back({radius * std::cos(angle), radius * std::sin(angle), 0});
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
/// cantilever, the rim lies halfway between two clamped rings.
Specimen make_disc(const DrapeSetup& setup) {
  Specimen disc;
  disc.overhang = setup.diameter / 2 - kSupportRadius;
  Mesh& mesh = disc.mesh;
  mesh.positions.emplace_back(0, 0, 0);
  const auto rings = static_cast<int>(std::lround(disc.overhang / (setup.cell * std::numbers::sqrt3 / 2)));
  const double spacing = disc.overhang / (rings + 0.5);
  Ring inner = add_ring(kSupportRadius - spacing / 2, setup.cell, mesh);
  for (uint32_t k = 0; k < inner.count; ++k)
    mesh.triangles.push_back({0, inner.vertex(k), inner.vertex(k + 1)});
  for (int ring = 0; ring <= rings; ++ring) {
    const Ring outer = add_ring(kSupportRadius + (ring + 0.5) * spacing, setup.cell, mesh);
    join_rings(inner, outer, mesh);
    inner = outer;
    if (ring == 0) disc.clamped.resize(mesh.positions.size());
  }
  std::iota(disc.clamped.begin(), disc.clamped.end(), 0);
  return disc;
}

}  // namespace

DrapeResult run_drape_test(const muslin_fabric& fabric, const DrapeSetup& setup,
                           const muslin_world_def& world) {
  const Specimen disc = make_disc(setup);
  Settled settled = settle(disc, fabric, world);
  const MeshArrays& flat = settled.scene.cloths[0].mesh;
  Gauge gauge(flat.cloth_def(), flat.place);
  const double flat_shadow = gauge.extent().footprint;
  gauge.set_positions(settled.positions, flat.place);
  const double support = std::numbers::pi * kSupportRadius * kSupportRadius;
  return {(gauge.extent().footprint - support) / (flat_shadow - support), std::move(settled)};
}

}  // namespace muslin::tools
