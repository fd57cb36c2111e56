#include <iostream>
#include <system_error>

#include "src/support/pattern.h"
#include "tools/cli/commands.h"
#include "tools/cli/options.h"
#include "tools/common/png.h"
#include "tools/garment/description.h"
#include "tools/render/pattern_picture.h"

namespace muslin::tools {

int inspect_command(std::span<const char* const> arguments) {
  Syntax syntax{"muslin inspect",
                "FILE [options]",
                "Describes the mesh in a mesh file, and draws its cutting pattern.",
                "mesh",
                {{"picture", "FILE", "Where to draw the pattern, or none (default: NAME-pattern.png)"}}};
  add_garment_options(syntax);
  const std::optional<CommandLine> line = parse_command_line(syntax, arguments);
  if (!line) return kExitDone;
  const NamedFabric fabric = read_fabric_option(*line);

  Warnings warnings;
  const Garment garment = load_garment(line->file, read_mesh_options(*line), warnings);
  print_warnings(warnings);
  std::cout << describe_garment(garment, fabric.name, fabric.values.density) << std::flush;

  const std::string picture = line->find("picture").value_or(garment.path.stem().string() + "-pattern.png");
  if (picture == "none" || !measure_texture_scale(garment.mesh)) return kExitDone;
  try {
    write_png(picture, draw_pattern(garment.mesh));
  } catch (const std::system_error& error) {
    throw InputError("--picture: ", error.what());
  }
  std::cout << labelled("Picture", std::filesystem::absolute(picture).string());
  return kExitDone;
}

}  // namespace muslin::tools
