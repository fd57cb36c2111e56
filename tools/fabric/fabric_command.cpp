#include "tools/fabric/fabric_command.h"

#include <iomanip>
#include <iostream>

#include "tools/cli/exit_status.h"
#include "tools/fabric/cantilever.h"
#include "tools/fabric/fabric_options.h"
#include "tools/fabric/fabric_text.h"
#include "tools/formats/png.h"
#include "tools/render/picture.h"
#include "tools/scene/readers.h"

namespace muslin::tools {
namespace {

void print_warnings(const Warnings& warnings) {
  for (const std::string& warning : warnings) std::cerr << "muslin: warning: " << warning << '\n';
}

muslin_fabric load_base(const std::string& name) {
  muslin_fabric fabric = defaults(muslin_fabric_init);
  if (muslin_fabric_set_preset(&fabric, name.c_str()) == MUSLIN_OK) return fabric;
  std::error_code ignored;
  if (name.find_first_of("./") == std::string::npos && !std::filesystem::exists(name, ignored)) {
    throw InputError(muslin_last_error());
  }
  fabric = read_fabric(JsonField::read_file(name));
  check_fabric(fabric, name);
  return fabric;
}

/// With no fabric named, what was not measured comes from a soft knit, which may be far off.
Warnings gaps_in(const Measurements& measured) {
  std::vector<std::string_view> missing;
  if (!measured.density) missing.emplace_back("--weight");
  if (measured.overhangs.empty()) missing.emplace_back("--overhang");
  if (measured.strains.empty()) missing.emplace_back("--stretch");
  Warnings warnings;
  if (!missing.empty()) {
    warnings.push_back(concat("the default fabric, a jersey, stands in for ", join(missing),
                              "; name a preset to start from another"));
  }
  if (!measured.strains.empty() && measured.strains.size() <= kBias) {
    warnings.emplace_back(
        "without a stretch on the bias, shear is that of a uniform sheet, which is far too stiff for a "
        "weave; measure it, or name a woven preset to start from");
  }
  return warnings;
}

void print_cantilever_test(const muslin_fabric& fabric, const FabricOptions& options) {
  for (const Cut cut : {kWarp, kWeft, kBias}) {
    const CantileverResult result = run_cantilever_test(fabric, cut, options.world);
    print_warnings(result.warnings);
    std::cout << concat("Overhang, ", kCutNames[cut], ":    ", std::fixed, std::setprecision(1),
                        1e3 * result.overhang, " mm (", result.solver, "; the elastica gives ",
                        1e3 * result.elastica, " mm)")
              << std::endl;
  }
}

void print_drape_test(const muslin_fabric& fabric, const DrapeSetup& setup, const FabricOptions& options) {
  const auto [coefficient, settled] = run_drape_test(fabric, setup, options.world);
  print_warnings(settled.warnings);
  std::cout << "Drape coefficient: " << concat(std::fixed, std::setprecision(1), 100 * coefficient) << " % ("
            << settled.solver << "; " << 100 * setup.diameter << " cm specimen, " << 1e3 * setup.cell
            << " mm cells)" << std::endl;
  if (!options.picture) return;
  write_png(*options.picture, draw_picture(settled.scene, settled.positions, {}));
  std::cout << "Picture:           " << std::filesystem::absolute(*options.picture).string() << '\n';
}

/// Before the simulation, so that a slip does not cost its time.
void check_picture_path(const std::filesystem::path& path) {
  std::error_code ignored;
  if (lowercase(path.extension().string()) != ".png") {
    throw InputError("--picture: expected a name that ends in .png, found ", quote(path.string()));
  }
  if (!std::filesystem::is_directory(std::filesystem::absolute(path).parent_path(), ignored)) {
    throw InputError("--picture: there is no folder ", quote(path.parent_path().string()));
  }
}

}  // namespace

int fabric_command(int argc, const char* const* argv) {
  const std::optional<FabricOptions> options = parse_fabric_options(argc, argv);
  if (!options) return kExitDone;
  if (options->lists_presets) {
    std::cout << preset_table() << "\nmuslin fabric NAME prints one; muslin fabric --help tells what else.\n";
    return kExitDone;
  }
  if (options->picture) check_picture_path(*options->picture);
  const muslin_fabric base = options->base ? load_base(*options->base) : defaults(muslin_fabric_init);
  const muslin_fabric fabric = apply_measurements(base, options->measurements);
  check_fabric(fabric, "the measurements, in SI units");
  if (!options->base) print_warnings(gaps_in(options->measurements));

  if (!options->cantilever && !options->drape) std::cout << fabric_json(fabric);
  if (options->cantilever) print_cantilever_test(fabric, *options);
  if (options->drape) print_drape_test(fabric, *options->drape, *options);
  return kExitDone;
}

}  // namespace muslin::tools
