#include "src/garments/layers.h"

#include <algorithm>
#include <cmath>

#include "src/geometry/closest.h"

namespace muslin::garments {
namespace {

constexpr double kClearanceInGaps = 0.9;
constexpr double kClearanceInCells = 0.3;  // triangles side by side are not much further apart
constexpr double kLiftInGaps = 0.05;
constexpr int kMaxLifts = 60;

/// The layers that a vertex belongs to, as bits.
enum Layer : uint8_t { kLower = 1, kUpper = 2, kSeam = kLower | kUpper };

Corners corners(const GeneratedMesh& mesh, const Triangle& triangle) {
  const auto at = [&](size_t vertex) { return load_vector(&mesh.positions[3 * vertex]); };
  return {at(triangle[0]), at(triangle[1]), at(triangle[2])};
}

float& height(GeneratedMesh& mesh, size_t vertex) { return mesh.positions[3 * vertex + 2]; }

double distance(const Corners& first, const Corners& second) {
  const auto [on_first, on_second] = closest_points(first, second);
  return (on_first - on_second).norm();
}

/// Keeps the triangles that slope to the seam, and their neighbours.
void keep_near_seam(std::vector<Triangle>& triangles, const std::vector<uint8_t>& layers) {
  std::vector<bool> near(layers.size());
  for (const Triangle& triangle : triangles) {
    if (std::ranges::none_of(triangle, [&](uint32_t vertex) { return layers[vertex] == kSeam; })) continue;
    for (const uint32_t vertex : triangle) near[vertex] = true;
  }
  std::erase_if(triangles, [&](const Triangle& t) { return !near[t[0]] && !near[t[1]] && !near[t[2]]; });
}

struct Lift {
  double clearance;  ///< [m]
  double step;       ///< [m]
};

/// Raises a triangle's vertices that are off the seam, until it is clear of `below`.
void lift_clear(GeneratedMesh& mesh, const Triangle& above, const Corners& below,
                const std::vector<uint8_t>& layers, const Lift& lift) {
  for (int done = 0; done < kMaxLifts && distance(corners(mesh, above), below) < lift.clearance; ++done) {
    for (const uint32_t vertex : above) {
      if (layers[vertex] == kUpper) height(mesh, vertex) += static_cast<float>(lift.step);
    }
  }
}

}  // namespace

void part_layers(GeneratedMesh& mesh, double gap, double cell) {
  std::vector<Triangle> upper;
  std::vector<Triangle> lower;
  std::vector<uint8_t> layers(mesh.positions.size() / 3);
  for (size_t first = 0; first < mesh.triangles.size(); first += 3) {
    const Triangle triangle{mesh.triangles[first], mesh.triangles[first + 1], mesh.triangles[first + 2]};
    const bool faces_up = area_normal(corners(mesh, triangle)).z() > 0;
    (faces_up ? upper : lower).push_back(triangle);
    for (const uint32_t vertex : triangle) layers[vertex] |= faces_up ? kUpper : kLower;
  }
  for (size_t vertex = 0; vertex < layers.size(); ++vertex) {
    if (layers[vertex] == kUpper) height(mesh, vertex) = static_cast<float>(gap);
    if (layers[vertex] == kSeam) height(mesh, vertex) = static_cast<float>(gap / 2);
  }

  // Where the layers are meshed alike, that is enough. Where they differ, edges from two seam vertices pass
  // each other before they are a gap apart, so the upper one is lifted. Lifting brings no pair closer.
  keep_near_seam(upper, layers);
  keep_near_seam(lower, layers);
  const double clearance = std::min(kClearanceInGaps * gap, kClearanceInCells * cell);
  for (const Triangle& below : lower) {
    const Corners fixed = corners(mesh, below);
    const auto box = bounds_of(fixed);
    for (const Triangle& above : upper) {
      if (box.squaredExteriorDistance(bounds_of(corners(mesh, above))) >= clearance * clearance) continue;
      if (std::ranges::find_first_of(above, below) != above.end()) continue;
      lift_clear(mesh, above, fixed, layers, {.clearance = clearance, .step = kLiftInGaps * gap});
    }
  }
}

}  // namespace muslin::garments
