#include "tools/surfaces/skin.h"

#include <algorithm>
#include <numeric>

namespace muslin::tools {
namespace {

bool has_directed_edge(const Triangle& triangle, uint32_t from, uint32_t to) {
  return (triangle[0] == from && triangle[1] == to) || (triangle[1] == from && triangle[2] == to) ||
         (triangle[2] == from && triangle[0] == to);
}

}  // namespace

std::vector<bool> find_miswound(const Mesh& mesh) {
  std::vector<std::vector<size_t>> triangles_at(mesh.positions.size());
  for (size_t t = 0; t < mesh.triangles.size(); ++t) {
    for (const uint32_t vertex : mesh.triangles[t]) triangles_at[vertex].push_back(t);
  }
  std::vector<bool> miswound(mesh.triangles.size());
  std::vector<bool> settled(mesh.triangles.size());
  std::vector<size_t> frontier;
  const auto settle_across = [&](uint32_t from, uint32_t to) {
    for (const size_t t : triangles_at[from]) {
      if (settled[t] || std::ranges::count(mesh.triangles[t], to) == 0) continue;
      miswound[t] = has_directed_edge(mesh.triangles[t], from, to);
      settled[t] = true;
      frontier.push_back(t);
    }
  };
  for (size_t seed = 0; seed < mesh.triangles.size(); ++seed) {
    if (settled[seed]) continue;
    settled[seed] = true;
    frontier.push_back(seed);
    while (!frontier.empty()) {
      Triangle triangle = mesh.triangles[frontier.back()];
      if (miswound[frontier.back()]) std::swap(triangle[1], triangle[2]);
      frontier.pop_back();
      for (size_t k = 0; k < 3; ++k) settle_across(triangle[k], triangle[(k + 1) % 3]);
    }
  }
  return miswound;
}

void flip_triangles(Mesh& mesh, const std::vector<bool>& marked) {
  for (size_t t = 0; t < mesh.triangles.size(); ++t) {
    if (!marked[t]) continue;
    std::swap(mesh.triangles[t][1], mesh.triangles[t][2]);
    if (!mesh.uv.empty()) std::swap(mesh.uv[t][1], mesh.uv[t][2]);
  }
}

std::vector<Vector3> vertex_normals(const Mesh& mesh) {
  std::vector<Vector3> normals(mesh.positions.size(), Vector3::Zero());
  for (const Triangle& triangle : mesh.triangles) {
    const Vector3 normal = area_normal(mesh.corners(triangle));
    for (const uint32_t vertex : triangle) normals[vertex] += normal;
  }
  for (Vector3& normal : normals) normal = direction_of(normal);
  return normals;
}

FlatPattern cut_along_seams(const Mesh& mesh) {
  constexpr uint32_t kUnused = UINT32_MAX;
  constexpr uint32_t kLast = UINT32_MAX - 1;
  FlatPattern flat{{std::vector<Vector3>(mesh.positions.size(), Vector3::Zero()), mesh.triangles, {}},
                   std::vector<uint32_t>(mesh.positions.size())};
  std::iota(flat.origins.begin(), flat.origins.end(), 0);
  std::vector<Vector3>& points = flat.mesh.positions;
  std::vector<uint32_t> next_copy(points.size(), kUnused);
  for (size_t corner = 0; corner < 3 * mesh.uv.size(); ++corner) {
    const Vector3 uv = mesh.uv[corner / 3][corner % 3];
    uint32_t& vertex = flat.mesh.triangles[corner / 3][corner % 3];
    while (next_copy[vertex] != kUnused && (points[vertex].x() != uv.x() || points[vertex].y() != uv.y())) {
      if (next_copy[vertex] == kLast) {
        next_copy[vertex] = static_cast<uint32_t>(points.size());
        next_copy.push_back(kUnused);
        points.push_back(uv);
        flat.origins.push_back(flat.origins[vertex]);
      }
      vertex = next_copy[vertex];
    }
    if (next_copy[vertex] == kUnused) next_copy[vertex] = kLast;
    points[vertex] = uv;
  }
  return flat;
}

}  // namespace muslin::tools
