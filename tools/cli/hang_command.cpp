#include <iostream>

#include "tools/cli/commands.h"
#include "tools/cli/options.h"
#include "tools/garment/description.h"
#include "tools/garment/hang_scene.h"

namespace muslin::tools {
namespace {

/// Between the hanger and the fabric's surface at the start [m].
constexpr double kClearance = 0.003;

int run_on_hanger(const OpenScene& scene, const muslin_hanger_def& hanger,
                  const std::filesystem::path& folder) {
  std::optional<double> off_since;
  double end = 0;
  const int status = simulate(scene, folder, /*resume=*/false, [&](const muslin_frame& frame) {
    end = frame.time;
    const Mesh mesh = mesh_of(frame);
    if (is_on_hanger(mesh, hanger, load_vector(frame.poses[0].position))) {
      off_since.reset();
    } else if (!off_since) {
      off_since = frame.time;
    }
  });
  if (off_since) {
    std::cout << "The garment slipped off an arm of the hanger at " << rounded(*off_since)
              << " s. In the scene, try a longer \"reach\", a lower \"slope\" or more \"friction\".\n";
  } else if (end > 0) {
    std::cout << "The garment stayed on the hanger for " << rounded(end) << " s.\n";
  }
  return off_since && status == kExitDone ? kExitFailed : status;
}

}  // namespace

int hang_command(std::span<const char* const> arguments) {
  Syntax syntax{"muslin hang",
                "GARMENT [options]",
                "Fits a hanger into a garment from a mesh file, writes that scene, and runs it.",
                "garment",
                {{"o,out", "DIR", "The folder for the scene and its run (default: NAME-hang)"},
                 {"no-run", "", "Only write the scene"}}};
  add_garment_options(syntax);
  add_run_options(syntax);
  const std::optional<CommandLine> line = parse_command_line(syntax, arguments);
  if (!line) return kExitDone;
  const NamedFabric fabric = read_fabric_option(*line);
  const muslin_scene_def overrides = read_run_options(*line);
  const std::filesystem::path folder =
      read_folder_option(*line, std::filesystem::path(line->file).stem().string() + "-hang");

  Warnings of_the_mesh;  // the run repeats them
  const Garment garment = load_garment(line->file, read_mesh_options(*line), of_the_mesh);
  const HangerFit hanger = fit_hanger(garment, kClearance + fabric.values.thickness / 2);
  Warnings warnings;
  if (const uint32_t pieces = find_pieces(garment.mesh).count; pieces > 1) {
    warnings.push_back(
        concat(line->file, ": has ", pieces,
               " pieces that are not sewn together, and those that do not rest on the hanger will fall"));
  }
  const std::filesystem::path scene = write_hang_scene(folder, garment, hanger, fabric.name, warnings);
  const bool runs = !line->find("no-run");
  if (!runs) print_warnings(of_the_mesh);
  print_warnings(warnings);

  std::cout << describe_placement(garment)
            << labelled("Hanger", concat(rounded(200 * (hanger.def.reach + hanger.def.pad_radius)),
                                         " cm wide, in a neckline ",
                                         rounded(100 * garment.shoulders->neck_width), " cm wide"))
            << labelled("Scene", scene.string())
            << labelled("",
                        concat("edit it, and run: muslin run ", scene.string(), " --out ", folder.string()))
            << std::flush;
  if (!runs) return kExitDone;
  std::cout << '\n';
  return run_on_hanger(OpenScene(scene, overrides), hanger.def, folder);
}

}  // namespace muslin::tools
