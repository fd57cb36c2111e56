#include "tools/scene/mesh_arrays.h"

#include "tools/common/library.h"

namespace muslin::tools {

muslin_cloth_def MeshArrays::cloth_def() const {
  muslin_cloth_def def = defaults(muslin_cloth_def_init);
  def.vertex_count = vertex_count();
  def.triangle_count = triangle_count();
  def.positions = positions.data();
  def.triangles = triangles.data();
  def.pattern = pattern.empty() ? nullptr : pattern.data();
  return def;
}

MeshArrays to_arrays(const Mesh& mesh, std::optional<double> pattern_unit, std::string place) {
  MeshArrays arrays;
  arrays.place = std::move(place);
  for (const Vector3& p : mesh.positions) {
    for (const double value : {p.x(), p.y(), p.z()}) arrays.positions.push_back(static_cast<float>(value));
  }
  for (const Triangle& triangle : mesh.triangles) {
    arrays.triangles.insert(arrays.triangles.end(), triangle.begin(), triangle.end());
  }
  if (!pattern_unit) return arrays;
  for (const auto& corners : mesh.uv) {
    for (const Vector3& uv : corners) {
      for (const double value : {uv.x(), uv.y()})
        arrays.pattern.push_back(static_cast<float>(value * *pattern_unit));
    }
  }
  return arrays;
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

Vector3 mean_position(std::span<const float> positions, std::span<const uint32_t> vertices) {
  Vector3 sum = Vector3::Zero();
  for (const uint32_t vertex : vertices) sum += load_vector(&positions[size_t{3} * vertex]);
  return sum * (1.0 / static_cast<double>(vertices.size()));
}

}  // namespace muslin::tools
