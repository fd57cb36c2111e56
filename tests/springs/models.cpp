#include "tests/springs/models.h"

#include <numeric>

namespace muslin::test {

muslin_world_def Model::def(muslin_backend backend) const {
  muslin_world_def def = world_def(backend, solver);
  def.contact_model = contact;
  def.integrator = integrator;
  def.energy_cap = energy_cap;
  return def;
}

Mesh grid(uint32_t columns, uint32_t rows, double spacing) {
  auto def = initialised(muslin_sheet_def_init);
  def.width = (columns - 1) * spacing;
  def.length = (rows - 1) * spacing;
  def.columns = columns;
  def.rows = rows;
  muslin_mesh* made = nullptr;
  check(muslin_mesh_create_sheet(&def, &made));
  const std::unique_ptr<muslin_mesh, void (*)(muslin_mesh*)> owner(made, muslin_mesh_destroy);
  auto cloth = initialised(muslin_cloth_def_init);
  check(muslin_mesh_fill_cloth_def(made, &cloth));
  const size_t corners = size_t{3} * cloth.triangle_count;
  Mesh mesh{{}, {cloth.triangles, cloth.triangles + corners}, {cloth.pattern, cloth.pattern + 2 * corners}};
  for (size_t k = 0; k < size_t{3} * cloth.vertex_count; k += 3)
    mesh.points.push_back({cloth.positions[k], cloth.positions[k + 1], cloth.positions[k + 2]});
  return mesh;
}

Indices first_vertices(uint32_t count) {
  Indices vertices(count);
  std::iota(vertices.begin(), vertices.end(), 0);
  return vertices;
}

muslin_fabric calm_fabric(double stretch) {
  muslin_fabric fabric = plain_fabric(stretch);
  fabric.damping = 1e-3;
  return fabric;
}

std::string failure_of_step(const World& world, double seconds) {
  EXPECT_EQ(muslin_world_step(world.handle(), seconds), MUSLIN_SIMULATION_FAILED);
  return muslin_last_error();
}

}  // namespace muslin::test
