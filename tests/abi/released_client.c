/* Uses every struct of the 0.2.0 header. Each ends at a page that may not be touched, so a library that reads
 * or writes the fields added since then crashes. */
#include <muslin/muslin.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#if MUSLIN_VERSION_MAJOR != 0 || MUSLIN_VERSION_MINOR != 2
#error "This program is for the header of 0.2.0"
#endif

#define EXPECT(condition) expect(condition, #condition)
#define CALL(call) expect((call) == MUSLIN_OK, #call)
/* Declares `name`, a pointer to an initialised muslin_<type>. */
#define MAKE(type, name)                                \
  muslin_##type*(name) = fenced(sizeof(muslin_##type)); \
  CALL(muslin_##type##_init(name, sizeof(muslin_##type)))

static void expect(int holds, const char* text) {
  if (holds) return;
  fprintf(stderr, "failed: %s\nlast error: %s\n", text, muslin_last_error());
  exit(EXIT_FAILURE);
}

static void* fenced(size_t size) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char* pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT(size <= page && pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
  return pages + page - size;
}

static int near(double value, double expected, double tolerance) {
  return value > expected - tolerance && value < expected + tolerance;
}

static muslin_world* make_world(double gravity) {
  muslin_world* world = NULL;
  MAKE(world_def, def);
  def->backend = MUSLIN_BACKEND_CPU;
  CALL(muslin_world_create(def, &world));
  MAKE(environment, environment);
  environment->gravity[2] = -gravity;
  CALL(muslin_world_set_environment(world, environment));
  return world;
}

static void lay_a_sheet_on_the_floor(void) {
  const double gravity = 5, side = 0.1, density = 0.25;
  muslin_world* world = make_world(gravity);

  muslin_mesh* mesh = NULL;
  MAKE(sheet_def, sheet);
  sheet->width = sheet->length = side;
  CALL(muslin_mesh_create_sheet(sheet, &mesh));
  MAKE(fabric, fabric);
  CALL(muslin_fabric_set_preset(fabric, "cotton_jersey"));
  fabric->density = density;
  MAKE(cloth_def, cloth_def);
  CALL(muslin_mesh_fill_cloth_def(mesh, cloth_def));
  const muslin_fabric* panel_fabric = fabric;
  uint32_t* panels = calloc(cloth_def->triangle_count, sizeof(uint32_t));
  cloth_def->fabric = fabric;
  cloth_def->panel_count = 1;
  cloth_def->panel_fabrics = &panel_fabric;
  cloth_def->triangle_panels = panels;
  cloth_def->pose.position[2] = 0.005;
  muslin_cloth_id cloth = 0;
  CALL(muslin_cloth_create(world, cloth_def, &cloth));
  muslin_mesh_destroy(mesh);
  free(panels);

  muslin_body_id floor = 0;
  MAKE(body_def, body_def);
  CALL(muslin_body_create(world, body_def, &floor));
  MAKE(shape_def, plane);
  plane->type = MUSLIN_SHAPE_PLANE;
  CALL(muslin_body_add_shape(world, floor, plane, NULL));
  CALL(muslin_world_step(world, 0.4));
  CALL(muslin_world_step(world, 0.1));

  double wrench[6];
  const double weight = side * side * density * gravity;
  CALL(muslin_body_get_wrench(world, floor, wrench));
  EXPECT(near(-wrench[2], weight, 0.01 * weight));
  MAKE(world_info, info);
  CALL(muslin_world_get_info(world, info));
  EXPECT(info->struct_size == sizeof(muslin_world_info) && near(info->time, 0.5, 1e-9));

  MAKE(cloth_info, cloth_info);
  CALL(muslin_cloth_get_info(world, cloth, cloth_info));
  EXPECT(cloth_info->vertex_count == cloth_def->vertex_count);
  float exchanged[6] = {0};
  MAKE(exchange, exchange);
  exchange->body_capacity = 1;
  exchange->wrenches = exchanged;
  CALL(muslin_world_enqueue_step(world, 0.1, exchange));
  CALL(muslin_world_wait(world));
  EXPECT(near(-exchanged[2], weight, 0.01 * weight));

  uint32_t count = 0;
  muslin_contact* contacts = fenced(2 * sizeof(muslin_contact));
  CALL(muslin_world_get_contacts(world, contacts, sizeof(muslin_contact), 2, &count));
  EXPECT(count >= 2 && contacts[1].cloth == cloth && contacts[1].body == floor);

  muslin_gripper_id gripper = 0;
  MAKE(gripper_def, gripper_def);
  CALL(muslin_gripper_create(world, gripper_def, &gripper));
  CALL(muslin_gripper_close(world, gripper));
  MAKE(gripper_info, gripper_info);
  CALL(muslin_gripper_get_info(world, gripper, gripper_info));
  EXPECT(gripper_info->state == MUSLIN_GRIPPER_CLOSED && gripper_info->held_count > 0);

  muslin_body_id hand = 0;
  body_def->mass = 1;
  body_def->inertia[0] = body_def->inertia[1] = body_def->inertia[2] = 0.01;
  CALL(muslin_body_create(world, body_def, &hand));
  MAKE(drive, drive);
  CALL(muslin_body_set_drive(world, hand, drive));
  muslin_world_destroy(world);
}

static void measure_a_shirt(void) {
  muslin_mesh* mesh = NULL;
  muslin_gauge* gauge = NULL;
  MAKE(tshirt_def, tshirt);
  tshirt->cell = 0.03;
  CALL(muslin_mesh_create_tshirt(tshirt, &mesh));
  MAKE(cloth_def, cloth_def);
  CALL(muslin_mesh_fill_cloth_def(mesh, cloth_def));
  CALL(muslin_gauge_create(cloth_def, &gauge));
  muslin_mesh_destroy(mesh);

  MAKE(extent, extent);
  CALL(muslin_gauge_get_extent(gauge, extent));
  EXPECT(near(extent->high[2] - extent->low[2], tshirt->body_length, 0.05));
  MAKE(stretch, stretch);
  CALL(muslin_gauge_get_stretch(gauge, stretch));
  EXPECT(stretch->least <= stretch->mean && stretch->mean <= stretch->greatest);
  MAKE(opening, hem);
  CALL(muslin_gauge_get_opening(gauge, 0, hem));
  EXPECT(near(hem->perimeter, 2 * tshirt->body_width, 0.1));

  MAKE(hanger_def, hanger);
  MAKE(shape_def, pad);
  MAKE(clearance, clearance);
  CALL(muslin_hanger_get_shape(hanger, 0, pad));
  CALL(muslin_gauge_get_clearance(gauge, pad, NULL, clearance));
  EXPECT(clearance->crossing_count == 0 && clearance->gap > 0);

  MAKE(torso_def, torso);
  MAKE(folds, folds);
  torso->center[2] = -0.4;
  CALL(muslin_gauge_set_torso(gauge, torso));
  CALL(muslin_gauge_get_folds(gauge, folds));
  EXPECT(folds->vertical_count > 0);
  muslin_gauge_destroy(gauge);
}

int main(void) {
  lay_a_sheet_on_the_floor();
  measure_a_shirt();
  return EXIT_SUCCESS;
}
