/* A C99 program that drops a square onto a floor through the public header. */
#include <muslin/muslin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition)
#define CALL(call) expect((call) == MUSLIN_OK, #call)

static void expect(int holds, const char* text) {
  if (holds) return;
  fprintf(stderr, "failed: %s\nlast error: %s\n", text, muslin_last_error());
  exit(EXIT_FAILURE);
}

static muslin_cloth_id add_square(muslin_world* world, const muslin_fabric* fabric) {
  static const float positions[] = {0, 0, 0, 0.1F, 0, 0, 0.1F, 0.1F, 0, 0, 0.1F, 0};
  static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
  muslin_cloth_def def;
  muslin_cloth_id cloth = 0;
  CALL(muslin_cloth_def_init(&def, sizeof def));
  def.vertex_count = 4;
  def.triangle_count = 2;
  def.positions = positions;
  def.triangles = triangles;
  def.fabric = fabric;
  def.pose.position[2] = 0.01;
  CALL(muslin_cloth_create(world, &def, &cloth));
  return cloth;
}

static muslin_body_id add_floor(muslin_world* world) {
  muslin_body_def def;
  muslin_shape_def shape;
  muslin_body_id body = 0;
  CALL(muslin_body_def_init(&def, sizeof def));
  CALL(muslin_body_create(world, &def, &body));
  CALL(muslin_shape_def_init(&shape, sizeof shape));
  shape.type = MUSLIN_SHAPE_PLANE;
  CALL(muslin_body_add_shape(world, body, &shape, NULL));
  return body;
}

int main(void) {
  char version[32];
  snprintf(version, sizeof version, "%d.%d.%d", MUSLIN_VERSION_MAJOR, MUSLIN_VERSION_MINOR,
           MUSLIN_VERSION_PATCH);
  EXPECT(strcmp(muslin_version(), version) == 0);

  muslin_world_def def;
  muslin_world* world = NULL;
  CALL(muslin_world_def_init(&def, sizeof def));
  CALL(muslin_world_create(&def, &world));
  muslin_fabric fabric;
  CALL(muslin_fabric_init(&fabric, sizeof fabric));
  const muslin_cloth_id cloth = add_square(world, &fabric);
  const muslin_body_id body = add_floor(world);
  CALL(muslin_world_step(world, 0.3));
  CALL(muslin_world_step(world, 0.1));

  float positions[12];
  double wrench[6];
  CALL(muslin_cloth_get_positions(world, cloth, positions, 4));
  CALL(muslin_body_get_wrench(world, body, wrench));
  EXPECT(positions[2] > 0 && positions[2] < fabric.thickness);
  const double weight = 0.1 * 0.1 * fabric.density * 9.81;
  EXPECT(-wrench[2] > 0.99 * weight && -wrench[2] < 1.01 * weight);

  /* The library's exceptions must work in a program that has no C++ of its own. */
  EXPECT(muslin_world_step(world, -1) == MUSLIN_INVALID_ARGUMENT);
  muslin_world_destroy(world);
  return EXIT_SUCCESS;
}
