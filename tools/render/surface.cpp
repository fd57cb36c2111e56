#include "tools/render/surface.h"

#include <algorithm>

namespace muslin::tools {
namespace {

bool has_directed_edge(const Triangle& triangle, uint32_t from, uint32_t to) {
  return (triangle[0] == from && triangle[1] == to) || (triangle[1] == from && triangle[2] == to) ||
         (triangle[2] == from && triangle[0] == to);
}

/// Flips triangles until neighbours agree, as far as the surface has two sides.
void unify_winding(Mesh& mesh) {
  std::vector<std::vector<size_t>> triangles_at(mesh.positions.size());
  for (size_t t = 0; t < mesh.triangles.size(); ++t) {
    for (const uint32_t vertex : mesh.triangles[t]) triangles_at[vertex].push_back(t);
  }
  std::vector<bool> settled(mesh.triangles.size());
  std::vector<size_t> frontier;
  const auto settle_across = [&](uint32_t from, uint32_t to) {
    for (const size_t t : triangles_at[from]) {
      Triangle& neighbour = mesh.triangles[t];
      if (settled[t] || std::ranges::count(neighbour, to) == 0) continue;
      if (has_directed_edge(neighbour, from, to)) std::swap(neighbour[1], neighbour[2]);
      settled[t] = true;
      frontier.push_back(t);
    }
  };
  for (size_t seed = 0; seed < mesh.triangles.size(); ++seed) {
    if (settled[seed]) continue;
    settled[seed] = true;
    frontier.push_back(seed);
    while (!frontier.empty()) {
      const Triangle triangle = mesh.triangles[frontier.back()];
      frontier.pop_back();
      for (size_t k = 0; k < 3; ++k) settle_across(triangle[k], triangle[(k + 1) % 3]);
    }
  }
}

}  // namespace

Surface faceted_surface(Mesh mesh) {
  Surface surface;
  for (const Triangle& triangle : mesh.triangles) {
    const Vec3 normal = normalized(area_normal(mesh.corners(triangle)));
    surface.normals.push_back({normal, normal, normal});
  }
  surface.mesh = std::move(mesh);
  return surface;
}

Surface smooth_surface(Mesh mesh, double crease_cosine) {
  unify_winding(mesh);
  std::vector<Vec3> sums(mesh.positions.size());
  for (const Triangle& triangle : mesh.triangles) {
    const Vec3 normal = area_normal(mesh.corners(triangle));
    for (const uint32_t vertex : triangle) sums[vertex] += normal;
  }
  Surface surface = faceted_surface(std::move(mesh));
  for (size_t t = 0; t < surface.normals.size(); ++t) {
    for (size_t k = 0; k < 3; ++k) {
      const Vec3 smooth = normalized(sums[surface.mesh.triangles[t][k]]);
      if (dot(smooth, surface.normals[t][k]) > crease_cosine) surface.normals[t][k] = smooth;
    }
  }
  return surface;
}

}  // namespace muslin::tools
