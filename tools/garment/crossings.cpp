#include "tools/garment/crossings.h"

#include <memory>

#include "tools/common/library.h"
#include "tools/scene/mesh_arrays.h"

namespace muslin::tools {

std::vector<Vec3> find_crossings(const Mesh& mesh, const std::string& place) {
  muslin_world_def settings = defaults(muslin_world_def_init);
  settings.backend = MUSLIN_BACKEND_CPU;
  muslin_world* world = nullptr;
  check(muslin_world_create(&settings, &world));
  const std::unique_ptr<muslin_world, decltype(&muslin_world_destroy)> owner(world, muslin_world_destroy);

  const MeshArrays arrays = to_arrays(mesh, std::nullopt, place);
  const muslin_cloth_def def = arrays.cloth_def();
  muslin_cloth_id cloth = 0;
  check_input(muslin_cloth_create(world, &def, &cloth), place);

  uint32_t count = 0;
  check(muslin_world_find_crossings(world, nullptr, 0, &count));
  std::vector<double> coordinates(size_t{3} * count);
  if (count > 0) check(muslin_world_find_crossings(world, coordinates.data(), count, &count));
  std::vector<Vec3> points;
  for (size_t i = 0; i < coordinates.size(); i += 3) points.push_back(load_vec3(&coordinates[i]));
  return points;
}

}  // namespace muslin::tools
