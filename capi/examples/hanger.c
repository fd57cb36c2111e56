/* Hangs a T-shirt on a hanger, and reads the force on the hanger. */
#include <muslin/muslin.h>
#include <stdio.h>
#include <stdlib.h>

static void check(muslin_status status) {
  if (status == MUSLIN_OK) return;
  fprintf(stderr, "%s\n", muslin_last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  muslin_world_def world_def;
  muslin_world* world;
  check(muslin_world_def_init(&world_def, sizeof world_def));
  check(muslin_world_create(&world_def, &world));

  muslin_tshirt_def tshirt;
  muslin_mesh* mesh;
  muslin_cloth_def cloth_def;
  muslin_cloth_id shirt;
  check(muslin_tshirt_def_init(&tshirt, sizeof tshirt));
  tshirt.cell = 0.03;
  check(muslin_mesh_create_tshirt(&tshirt, &mesh));
  check(muslin_cloth_def_init(&cloth_def, sizeof cloth_def));
  check(muslin_mesh_fill_cloth_def(mesh, &cloth_def));
  check(muslin_cloth_create(world, &cloth_def, &shirt));
  muslin_mesh_destroy(mesh);

  muslin_body_def body_def;
  muslin_body_id hanger;
  muslin_hanger_def hanger_def;
  muslin_shape_def shape;
  uint32_t shape_count;
  check(muslin_body_def_init(&body_def, sizeof body_def));
  check(muslin_body_create(world, &body_def, &hanger));
  check(muslin_hanger_def_init(&hanger_def, sizeof hanger_def));
  check(muslin_hanger_get_shape_count(&hanger_def, &shape_count));
  check(muslin_shape_def_init(&shape, sizeof shape));
  for (uint32_t i = 0; i < shape_count; ++i) {
    check(muslin_hanger_get_shape(&hanger_def, i, &shape));
    check(muslin_body_add_shape(world, hanger, &shape, NULL));
  }

  double wrench[6]; /* A mean over the last step. */
  muslin_cloth_info info;
  for (int second = 0; second < 2; ++second) check(muslin_world_step(world, 1.0));
  check(muslin_body_get_wrench(world, hanger, wrench));
  check(muslin_cloth_info_init(&info, sizeof info));
  check(muslin_cloth_get_info(world, shirt, &info));
  printf("The shirt weighs %.3f N, and the hanger carries %.3f N\n", info.mass * 9.81, -wrench[2]);
  muslin_world_destroy(world);
  return EXIT_SUCCESS;
}
