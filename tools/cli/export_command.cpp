#include "tools/cli/commands.h"
#include "tools/cli/look_options.h"
#include "tools/export/destination.h"
#include "tools/export/exporters.h"

namespace muslin::tools {

int export_command(std::span<const char* const> arguments) {
  Syntax syntax{
      "muslin export",
      "RUN [options]",
      "Writes a run's cloths and bodies as animated USD or glTF, or as OBJ files.",
      "run",
      {{"o,out", "FILE",
        "A .usd, .usda, .usdc, .usdz, .glb or .gltf, or OBJ frames such as ####.obj (default: RUN.usd)"},
       {"no-bodies", "", "Only the cloths"}},
      "folder"};
  add_time_options(syntax, "Only this moment (default: all, but the last for an .obj without #)");
  add_finish_options(syntax, "0");
  const std::optional<CommandLine> line = parse_command_line(syntax, arguments);
  if (!line) return kExitDone;

  const OpenRun run(line->file);
  const std::filesystem::path path =
      read_destination(*line, {".usd", ".usda", ".usdc", ".usdz", ".glb", ".gltf", ".obj"});
  const std::string extension = extension_of(path);
  const bool is_obj = extension == ".obj";
  Timeline timeline;
  if (line->find("at") || (is_obj && !is_numbered(path))) {
    timeline.times = read_moments(*line, run.recording,
                                  is_obj ? "give --out a name such as 'frames/####.obj'" : "leave out --at");
    if (timeline.times.size() > 1) throw InputError("--at: expected one time");
  } else {
    timeline = read_timeline(*line, run.recording, 1e6);
  }
  const Finish finish = read_finish(*line, 0);
  const auto exporter = is_obj ? export_obj : extension.starts_with(".gl") ? export_gltf : export_usd;
  return write_frames(path, timeline, [&](const auto& progress) {
    exporter(
        {run.recording, run.stage, timeline.times, timeline.fps, finish, !line->has("no-bodies"), progress},
        path);
  });
}

}  // namespace muslin::tools
