#include "tools/cli/check_command.h"

#include <iostream>

#include "tools/cli/exit_status.h"
#include "tools/cli/options.h"
#include "tools/cli/run_command.h"
#include "tools/run/schedule.h"
#include "tools/run/simulation.h"

namespace muslin::tools {
namespace {

/// Of the arrays that grow with each frame, without tears.
double bytes_per_frame(const Scene& scene) {
  const size_t per_vertex = 3 * sizeof(float) + (scene.grippers.empty() ? 0 : sizeof(int32_t));
  return static_cast<double>(sizeof(double) + scene.vertex_count() * per_vertex +
                             scene.bodies.size() * (sizeof(muslin_pose) + sizeof(Wrench)) +
                             scene.shape_count() * sizeof(Wrench));
}

void print_scene(const Scene& scene, size_t warning_count) {
  std::cout << printable(scene.file.string()) << " can be run"
            << (warning_count > 0 ? ", with " + count_of(warning_count, "warning") : "") << '\n';
  for (const Cloth& cloth : scene.cloths) {
    std::cout << "Cloth:    " << quote(cloth.name) << ", " << cloth.mesh.vertex_count() << " vertices, "
              << count_of(cloth.mesh.triangle_count(), "triangle") << '\n';
  }
  for (const Body& body : scene.bodies)
    std::cout << "Body:     " << quote(body.name) << ", " << count_of(body.shapes.size(), "shape") << '\n';
  for (const Gripper& gripper : scene.grippers) std::cout << "Gripper:  " << quote(gripper.name) << '\n';
  const size_t frames = count_frames(scene.duration, scene.fps);
  std::cout << "Frames:   " << frames << " in " << scene.duration << " s, which take "
            << rounded(1e-6 * static_cast<double>(frames) * bytes_per_frame(scene)) << " MB\n";
}

}  // namespace

int check_command(std::span<const char* const> arguments) {
  Syntax syntax{"muslin check",
                "SCENE.json [options]",
                "Reads a scene and its files as muslin run does, but simulates nothing and writes nothing.",
                "scene",
                {{"strict", "", "Fail on warnings too"}}};
  add_run_options(syntax);
  const std::optional<CommandLine> line = parse_command_line(syntax, arguments);
  if (!line) return kExitDone;
  SceneOverrides overrides = read_run_options(*line);
  if (overrides.backend == MUSLIN_BACKEND_AUTO) overrides.backend = MUSLIN_BACKEND_CPU;  // it starts sooner

  const Scene scene = load_scene(line->file, overrides);
  Warnings warnings = scene.warnings;
  std::ranges::move(Simulation(scene).take_warnings(), std::back_inserter(warnings));
  print_warnings(warnings);
  if (line->find("strict") == "true" && !warnings.empty())
    throw InputError(line->file, ": has ", count_of(warnings.size(), "warning"),
                     ", and --strict allows none");
  print_scene(scene, warnings.size());
  return kExitDone;
}

}  // namespace muslin::tools
