#include <iostream>

#include "tools/cli/commands.h"
#include "tools/cli/options.h"

namespace muslin::tools {
namespace {

/// Of the arrays that grow with each frame, without tears.
double bytes_per_frame(const muslin_contents& contents) {
  constexpr size_t kWrenchBytes = 6 * sizeof(double);
  size_t bytes =
      sizeof(double) +
      contents.vertex_count * (3 * sizeof(float) + (contents.gripper_count > 0 ? sizeof(int32_t) : 0));
  for (const muslin_body_entry& body : bodies_of(contents))
    bytes += sizeof(muslin_pose) + (1 + body.shape_count) * kWrenchBytes;
  return static_cast<double>(bytes);
}

void print_scene(const std::string& file, const muslin_scene_info& scene, size_t warning_count) {
  const muslin_contents& contents = *scene.contents;
  std::cout << printable(file) << " can be run"
            << (warning_count > 0 ? ", with " + count_of(warning_count, "warning") : "") << '\n';
  for (const muslin_cloth_entry& cloth : cloths_of(contents)) {
    std::cout << "Cloth:    " << quote(cloth.name) << ", " << cloth.def->vertex_count << " vertices, "
              << count_of(cloth.def->triangle_count, "triangle") << '\n';
  }
  for (const muslin_body_entry& body : bodies_of(contents))
    std::cout << "Body:     " << quote(body.name) << ", " << count_of(body.shape_count, "shape") << '\n';
  for (const muslin_gripper_entry& gripper : grippers_of(contents))
    std::cout << "Gripper:  " << quote(gripper.name) << '\n';
  std::cout << "Frames:   " << scene.frame_count << " in " << scene.duration << " s, which take "
            << rounded(1e-6 * scene.frame_count * bytes_per_frame(contents)) << " MB\n";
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
  muslin_scene_def overrides = read_run_options(*line);
  if (overrides.backend == MUSLIN_BACKEND_AUTO) overrides.backend = MUSLIN_BACKEND_CPU;  // it starts sooner

  OpenScene scene(line->file, overrides);
  Warnings warnings = to_strings(scene.info().warnings);
  std::ranges::move(scene.take_warnings(), std::back_inserter(warnings));
  print_warnings(warnings);
  if (line->has("strict") && !warnings.empty())
    throw InputError(line->file, ": has ", count_of(warnings.size(), "warning"),
                     ", and --strict allows none");
  print_scene(line->file, scene.info(), warnings.size());
  return kExitDone;
}

}  // namespace muslin::tools
