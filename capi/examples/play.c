/* Plays a scene file frame by frame, records it as a run folder, and reads that back.
 * Usage: play SCENE.json FOLDER */
#include <muslin/io.h>
#include <stdio.h>
#include <stdlib.h>

static void check(muslin_status status) {
  if (status == MUSLIN_OK) return;
  fprintf(stderr, "%s\n", muslin_io_last_error());
  exit(EXIT_FAILURE);
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fputs("usage: play SCENE.json FOLDER\n", stderr);
    return EXIT_FAILURE;
  }
  muslin_scene* scene = NULL;
  const muslin_scene_info* info = NULL;
  check(muslin_scene_load(argv[1], NULL, &scene));
  check(muslin_scene_get_info(scene, &info));

  muslin_recorder* recorder = NULL;
  check(muslin_recorder_create(argv[2], info->contents, &recorder));
  for (uint32_t index = 0; index < info->frame_count; ++index) {
    const muslin_frame* frame = NULL;
    check(muslin_scene_play(scene, index / info->fps));
    check(muslin_scene_take_frame(scene, &frame));
    check(muslin_recorder_append(recorder, frame));
    muslin_frame_destroy(frame);
  }
  check(muslin_recorder_finish(recorder));
  muslin_recorder_destroy(recorder);
  muslin_scene_destroy(scene);

  muslin_recording* recording = NULL;
  const muslin_recording_info* run = NULL;
  check(muslin_recording_open(argv[2], &recording));
  check(muslin_recording_get_info(recording, &run));
  printf("%u frames of %u vertices\n", run->frame_count, run->contents->vertex_count);
  muslin_recording_destroy(recording);
  return EXIT_SUCCESS;
}
