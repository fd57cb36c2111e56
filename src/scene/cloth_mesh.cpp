#include "src/scene/cloth_mesh.h"

namespace muslin {

ClothMesh::ClothMesh(const RestShape& rest) : rest_angles(rest.rest_angles), parents(rest.parents) {
  for (const Vector3& point : rest.points)
    Eigen::Vector3f::Map(positions.emplace_back().data()) = point.cast<float>();
  for (const RestTriangle& triangle : rest.triangles) {
    std::ranges::copy(triangle.vertices, triangles.emplace_back().begin());
    panels.push_back(triangle.panel);
    if (!rest.has_pattern) continue;
    float* flat = pattern.emplace_back().data();
    for (size_t k = 0; k < 3; ++k) Eigen::Vector2f::Map(flat + 2 * k) = triangle.flat[k].cast<float>();
  }
  for (const std::array<int, 2>& ends : rest.stitches)
    std::ranges::copy(ends, stitches.emplace_back().begin());
}

std::shared_ptr<const RestShape> ClothMesh::rest_shape(size_t panel_count) const {
  if (panel_count == 0 || panels.size() != triangles.size() ||
      (!pattern.empty() && pattern.size() != triangles.size()) || parents.size() != positions.size()) {
    bad_mesh("a cloth's arrays have different lengths");
  }
  for (size_t vertex = 0; vertex < parents.size(); ++vertex) {
    if (parents[vertex] > vertex) bad_mesh("vertex ", vertex, " is older than its parent");
  }
  muslin_cloth_def def{};
  def.vertex_count = positions.size();
  def.triangle_count = triangles.size();
  def.rest_angles = rest_angles;
  def.positions = reinterpret_cast<const float*>(positions.data());
  def.triangles = reinterpret_cast<const uint32_t*>(triangles.data());
  def.pattern = pattern.empty() ? nullptr : reinterpret_cast<const float*>(pattern.data());
  def.panel_count = panel_count;
  def.triangle_panels = panels.data();
  def.stitch_count = stitches.size();
  def.stitches = reinterpret_cast<const uint32_t*>(stitches.data());
  auto rest = std::make_shared<RestShape>(def);
  rest->parents = parents;
  return rest;
}

}  // namespace muslin
