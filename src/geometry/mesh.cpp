#include "src/geometry/mesh.h"

namespace muslin {

Bounds Mesh::bounds() const {
  Bounds box;
  for (const Triangle& triangle : triangles) box.extend(bounds_of(corners(triangle)));
  return box;
}

std::vector<bool> Mesh::used_vertices() const {
  std::vector<bool> used(positions.size());
  for (const auto& [a, b, c] : triangles) used[a] = used[b] = used[c] = true;
  return used;
}

Mesh from_arrays(std::span<const float> positions, std::span<const uint32_t> triangles,
                 std::span<const float> pattern) {
  Mesh mesh;
  for (size_t i = 0; i < positions.size(); i += 3) mesh.positions.push_back(load_vector(&positions[i]));
  for (size_t i = 0; i < triangles.size(); i += 3) {
    mesh.triangles.push_back({triangles[i], triangles[i + 1], triangles[i + 2]});
  }
  const auto uv = [&](size_t i) { return Vector3{pattern[i], pattern[i + 1], 0}; };
  for (size_t i = 0; i < pattern.size(); i += 6) mesh.uv.push_back({uv(i), uv(i + 2), uv(i + 4)});
  return mesh;
}

std::vector<float> to_floats(std::span<const Vector3> vectors, size_t width) {
  std::vector<float> values;
  values.reserve(width * vectors.size());
  for (const Vector3& vector : vectors) {
    for (const double value : std::span(vector.data(), width)) values.push_back(static_cast<float>(value));
  }
  return values;
}

void append_mesh(Mesh& to, const Mesh& mesh) {
  const auto first = static_cast<uint32_t>(to.positions.size());
  to.positions.insert(to.positions.end(), mesh.positions.begin(), mesh.positions.end());
  for (const auto& [a, b, c] : mesh.triangles) to.triangles.push_back({first + a, first + b, first + c});
}

Mesh rotated(Mesh mesh, const Quaternion& rotation) {
  for (Vector3& position : mesh.positions) position = rotate(rotation, position);
  return mesh;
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

double corner_angle(const Corners& t, size_t k) {
  const Vector3 a = t[(k + 1) % 3] - t[k], b = t[(k + 2) % 3] - t[k];
  return std::atan2(a.cross(b).norm(), a.dot(b));
}

bool is_collapsed(const Corners& t, double min_height) {
  const double longest = longest_side(t);
  const double rounding =
      std::numeric_limits<float>::epsilon() * std::max({t[0].norm(), t[1].norm(), t[2].norm()});
  return area_normal(t).norm() <= longest * (min_height + std::max(rounding, 1e-6 * longest));
}

}  // namespace muslin
