#include "src/support/mesh_arrays.h"

#include "src/support/library.h"

namespace muslin {

muslin_cloth_def MeshArrays::cloth_def() const {
  muslin_cloth_def def = defaults(muslin_cloth_def_init);
  def.vertex_count = vertex_count();
  def.triangle_count = triangle_count();
  def.positions = positions.data();
  def.triangles = triangles.data();
  def.pattern = data_or_null(pattern);
  return def;
}

Mesh to_scene_axes(Mesh mesh, const MeshFrame& frame) {
  for (Vector3& p : mesh.positions)
    p = (frame.up == MUSLIN_UP_Y ? Vector3{p.x(), -p.z(), p.y()} : p) * frame.unit;
  return mesh;
}

MeshArrays to_arrays(const Mesh& mesh, std::optional<double> pattern_unit, std::string place) {
  MeshArrays arrays;
  arrays.place = std::move(place);
  arrays.positions = to_floats(mesh.positions);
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

Vector3 mean_position(std::span<const float> positions, std::span<const uint32_t> vertices) {
  Vector3 sum = Vector3::Zero();
  for (const uint32_t vertex : vertices) sum += load_vector(&positions[size_t{3} * vertex]);
  return sum * (1.0 / static_cast<double>(vertices.size()));
}

Mesh mesh_of(const muslin_cloth_def& def) {
  const size_t corners = size_t{3} * def.triangle_count;
  return from_arrays({def.positions, size_t{3} * def.vertex_count}, {def.triangles, corners},
                     {def.pattern, def.pattern ? 2 * corners : 0});
}

}  // namespace muslin
