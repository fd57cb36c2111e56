#include "bench/models.h"

#include <chrono>

#include "bench/hanger_scene.h"

namespace muslin::bench {
namespace {

void add_falling_sheet(muslin_world* world) {
  auto sheet = initialised(muslin_sheet_def_init);
  sheet.width = sheet.length = 0.8;
  sheet.columns = sheet.rows = 33;
  muslin_mesh* mesh = nullptr;
  check(muslin_mesh_create_sheet(&sheet, &mesh));
  const std::unique_ptr<muslin_mesh, void (*)(muslin_mesh*)> owner(mesh, muslin_mesh_destroy);
  auto fabric = initialised(muslin_fabric_init);
  fabric.stretch_warp = fabric.stretch_weft = 40;
  fabric.shear = 1;
  fabric.damping = 0.001;
  fabric.thickness = 0.004;
  auto def = initialised(muslin_cloth_def_init);
  check(muslin_mesh_fill_cloth_def(mesh, &def));
  def.fabric = &fabric;
  def.pose.position[2] = 0.45;
  muslin_cloth_id cloth = 0;
  check(muslin_cloth_create(world, &def, &cloth));
}

void add_ball_and_floor(muslin_world* world) {
  const auto def = initialised(muslin_body_def_init);
  muslin_body_id body = 0;
  check(muslin_body_create(world, &def, &body));
  auto shape = initialised(muslin_shape_def_init);
  shape.type = MUSLIN_SHAPE_PLANE;
  check(muslin_body_add_shape(world, body, &shape, nullptr));
  shape.type = MUSLIN_SHAPE_SPHERE;
  shape.center[2] = shape.radius = 0.18;
  check(muslin_body_add_shape(world, body, &shape, nullptr));
}

}  // namespace

std::vector<std::pair<std::string, muslin_world_def>> cloth_models() {
  std::vector<std::pair<std::string, muslin_world_def>> models;
  const auto add = [&](const char* name, muslin_solver solver,
                       muslin_contact_model contact) -> muslin_world_def& {
    auto def = initialised(muslin_world_def_init);
    def.solver = solver;
    def.contact_model = contact;
    return models.emplace_back(name, def).second;
  };
  add("vbd", MUSLIN_SOLVER_VBD, MUSLIN_CONTACT_FULL);
  add("pd", MUSLIN_SOLVER_PD, MUSLIN_CONTACT_FULL);
  add("springs_verlet_full", MUSLIN_SOLVER_SPRINGS, MUSLIN_CONTACT_FULL);
  add("springs_euler_cheap", MUSLIN_SOLVER_SPRINGS, MUSLIN_CONTACT_CHEAP).integrator =
      MUSLIN_INTEGRATOR_EULER;
  add("springs_verlet_cheap", MUSLIN_SOLVER_SPRINGS, MUSLIN_CONTACT_CHEAP);
  add("springs_rk4_cheap", MUSLIN_SOLVER_SPRINGS, MUSLIN_CONTACT_CHEAP).integrator = MUSLIN_INTEGRATOR_RK4;
  add("position_verlet_full", MUSLIN_SOLVER_POSITION_VERLET, MUSLIN_CONTACT_FULL);
  add("position_verlet_cheap", MUSLIN_SOLVER_POSITION_VERLET, MUSLIN_CONTACT_CHEAP);
  return models;
}

std::pair<double, muslin_world_info> drape_over_ball(const muslin_world_def& def) {
  constexpr int kSteps = 60;
  muslin_world* world = nullptr;
  check(muslin_world_create(&def, &world));
  const std::unique_ptr<muslin_world, void (*)(muslin_world*)> owner(world, muslin_world_destroy);
  add_falling_sheet(world);
  add_ball_and_floor(world);
  const auto start = std::chrono::steady_clock::now();
  for (int step = 0; step < kSteps; ++step) check(muslin_world_step(world, 1.0 / kSteps));
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  auto info = initialised(muslin_world_info_init);
  check(muslin_world_get_info(world, &info));
  info.device = nullptr;  // it ends with the world
  return {wall.count(), info};
}

}  // namespace muslin::bench
