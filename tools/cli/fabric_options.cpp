#include "tools/cli/fabric_options.h"

#include "tools/cli/options.h"
#include "tools/cli/quantity.h"

namespace muslin::tools {
namespace {

constexpr const char* kUsage = "[PRESET | FILE.json] [measurements] [tests]";
constexpr const char* kSummary = R"(Lists the presets, prints a fabric as JSON for a scene, or tests it.
Measurements replace the values of the fabric that is named. Each number needs its unit, and a list is
warp,weft or warp,weft,bias:

  muslin fabric --weight 190gsm --overhang 29mm,25mm --stretch 6%,12%,10% --load 20g --width 5cm)";

Syntax fabric_syntax() {
  Syntax syntax{"muslin fabric", kUsage, kSummary, "fabric", {}};
  syntax.options = {
      {"weight", "W", "Mass per area, in gsm, kg/m2 or oz/yd2", "Measurement"},
      {"thickness", "T", "Of one layer, in mm, cm, m or in", "Measurement"},
      {"overhang", "LIST", "Overhang lengths in the 41.5 degree cantilever test", "Measurement"},
      {"stretch", "LIST", "How much longer strips get under the load, in %", "Measurement"},
      {"load", "LIST", "On all strips or on each, in g, kg or N", "Measurement"},
      {"width", "W", "Of those strips", "Measurement"},
      {"cantilever", "", "Simulate the cantilever test, and print the overhang lengths", "Test"},
      {"drape", "", "Simulate Cusick's drape test, and print the drape coefficient", "Test"},
      {"specimen", "D", "The draped specimen's diameter, from 24cm to 36cm (default: 30cm)", "Test"},
      {"cell", "L", "Its mesh's edge length, from 2mm to 15mm (default: 6mm)", "Test"},
      {"picture", "FILE", "Draw it into a PNG file", "Test"},
      {"solver", "NAME", "auto, vbd or pd (default: auto)", "Test"},
      {"backend", "NAME", "auto, cpu or cuda (default: auto)", "Test"},
      {"threads", "N", "Threads of the CPU backend (default: 0, which picks them)", "Test"}};
  syntax.file_is_optional = syntax.refuses_repeats = true;
  return syntax;
}

std::vector<double> list_of(const CommandLine& line, const std::string& option, Quantity quantity,
                            size_t max_count = 3) {
  const auto text = line.find(option);
  return text ? parse_quantities(*text, quantity, max_count, "--" + option) : std::vector<double>();
}

std::optional<double> value_of(const CommandLine& line, const std::string& option, Quantity quantity) {
  const std::vector<double> values = list_of(line, option, quantity, 1);
  return values.empty() ? std::nullopt : std::optional(values[0]);
}

void require(const CommandLine& line, const char* needed, std::initializer_list<const char*> by) {
  for (const char* option : by) {
    if (line.find(option) && !line.find(needed)) throw InputError("--", option, " needs --", needed);
  }
}

muslin_measurements read_measurements(const CommandLine& line) {
  require(line, "stretch", {"load", "width"});
  require(line, "load", {"stretch"});
  require(line, "width", {"stretch"});
  if (!line.find("fabric")) require(line, "weight", {"overhang"});
  muslin_measurements measured = defaults(muslin_measurements_init);
  measured.density = value_of(line, "weight", Quantity::kMassPerArea).value_or(0);
  measured.thickness = value_of(line, "thickness", Quantity::kLength).value_or(0);
  std::ranges::copy(list_of(line, "overhang", Quantity::kLength), measured.overhang);
  const std::vector<double> strains = list_of(line, "stretch", Quantity::kStrain);
  const std::vector<double> loads = list_of(line, "load", Quantity::kForce);
  if (loads.size() > 1 && loads.size() != strains.size())
    throw InputError("--load: expected one value, or as many as --stretch has");
  std::ranges::copy(strains, measured.strain);
  if (const auto width = value_of(line, "width", Quantity::kLength))
    std::ranges::transform(loads, measured.tension, [&](double load) { return load / *width; });
  return measured;
}

void read_length(const CommandLine& line, const std::string& option, double min_mm, double max_mm,
                 double& length) {
  length = value_of(line, option, Quantity::kLength).value_or(length);
  const double mm = std::round(1e6 * length) / 1e3;
  if (mm < min_mm || mm > max_mm) {
    throw InputError("--", option, ": expected ", min_mm, " to ", max_mm, " mm, found ", mm, " mm");
  }
}

}  // namespace

std::optional<FabricOptions> parse_fabric_options(std::span<const char* const> arguments) {
  const std::optional<CommandLine> line = parse_command_line(fabric_syntax(), arguments);
  if (!line) return std::nullopt;
  FabricOptions options;
  options.base = line->find("fabric");
  options.measurements = read_measurements(*line);
  options.cantilever = line->find("cantilever").value_or("false") != "false";
  options.drape = line->find("drape").value_or("false") != "false";
  require(*line, "drape", {"specimen", "cell", "picture"});
  read_length(*line, "specimen", 240, 360, options.diameter);
  read_length(*line, "cell", 2, 15, options.cell);
  options.picture = line->find("picture");
  const muslin_scene_def machine = read_run_options(*line);
  if (machine.solver != MUSLIN_SOLVER_OF_SCENE) options.world.solver = machine.solver;
  options.world.backend = machine.backend;
  options.world.thread_count = machine.thread_count;
  return options;
}

}  // namespace muslin::tools
