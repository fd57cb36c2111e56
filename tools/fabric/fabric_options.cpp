#include "tools/fabric/fabric_options.h"

#include <cxxopts.hpp>
#include <iostream>

#include "tools/fabric/quantity.h"
#include "tools/scene/names.h"

namespace muslin::tools {
namespace {

using Flags = cxxopts::ParseResult;

constexpr double kMaxThreads = 1024;
constexpr const char* kUsage = "[PRESET | FILE.json] [measurements] [tests]";
constexpr const char* kSummary = R"(Lists the presets, prints a fabric as JSON for a scene, or tests it.
Measurements replace the values of the fabric that is named. Each number needs its unit, and a list is
warp,weft or warp,weft,bias:

  muslin fabric --weight 190gsm --overhang 29mm,25mm --stretch 6%,12%,10% --load 20g --width 5cm
)";

cxxopts::Options describe_options() {
  cxxopts::Options options("muslin fabric", kSummary);
  options.custom_help(kUsage).positional_help("").set_width(100);
  const auto text = [] { return cxxopts::value<std::string>(); };
  options.add_options()("fabric", "A preset or a file", text())("h,help", "Show this help");
  cxxopts::OptionAdder measurement = options.add_options("Measurement");
  measurement("weight", "Mass per area, in gsm, kg/m2 or oz/yd2", text(), "W");
  measurement("thickness", "Of one layer, in mm, cm, m or in", text(), "T");
  measurement("overhang", "Overhang lengths in the 41.5 degree cantilever test", text(), "LIST");
  measurement("stretch", "How much longer strips get under the load, in %", text(), "LIST");
  measurement("load", "On all strips or on each, in g, kg or N", text(), "LIST");
  measurement("width", "Of those strips", text(), "W");
  cxxopts::OptionAdder test = options.add_options("Test");
  test("cantilever", "Simulate the cantilever test, and print the overhang lengths");
  test("drape", "Simulate Cusick's drape test, and print the drape coefficient");
  test("specimen", "The draped specimen's diameter, from 24cm to 36cm (default: 30cm)", text(), "D");
  test("cell", "Its mesh's edge length, from 2mm to 15mm (default: 6mm)", text(), "L");
  test("picture", "Draw it into a PNG file", text(), "FILE");
  test("solver", "auto, vbd or pd (default: auto)", text(), "NAME");
  test("backend", "auto, cpu or cuda (default: auto)", text(), "NAME");
  test("threads", "Threads of the CPU backend (default: 0, which picks them)", text(), "N");
  options.parse_positional("fabric");
  return options;
}

std::optional<std::string> text_of(const Flags& flags, const std::string& option) {
  if (flags.count(option) > 1) throw InputError("--", option, " is given more than once");
  return flags.count(option) > 0 ? std::optional(flags[option].as<std::string>()) : std::nullopt;
}

std::vector<double> list_of(const Flags& flags, const std::string& option, Quantity quantity,
                            size_t most = 3) {
  const auto text = text_of(flags, option);
  return text ? parse_quantities(*text, quantity, most, "--" + option) : std::vector<double>();
}

std::optional<double> value_of(const Flags& flags, const std::string& option, Quantity quantity) {
  const std::vector<double> values = list_of(flags, option, quantity, 1);
  return values.empty() ? std::nullopt : std::optional(values[0]);
}

void require(const Flags& flags, const char* needed, std::initializer_list<const char*> by) {
  for (const char* option : by) {
    if (flags.count(option) > 0 && flags.count(needed) == 0)
      throw InputError("--", option, " needs --", needed);
  }
}

Measurements read_measurements(const Flags& flags) {
  require(flags, "stretch", {"load", "width"});
  require(flags, "load", {"stretch"});
  require(flags, "width", {"stretch"});
  if (flags.count("fabric") == 0) require(flags, "weight", {"overhang"});
  Measurements measured{.density = value_of(flags, "weight", Quantity::kMassPerArea),
                        .thickness = value_of(flags, "thickness", Quantity::kLength),
                        .overhangs = list_of(flags, "overhang", Quantity::kLength),
                        .strains = list_of(flags, "stretch", Quantity::kStrain),
                        .tensions = list_of(flags, "load", Quantity::kForce)};
  if (measured.tensions.size() > 1 && measured.tensions.size() != measured.strains.size()) {
    throw InputError("--load: expected one value, or as many as --stretch has");
  }
  if (const auto width = value_of(flags, "width", Quantity::kLength)) {
    for (double& load : measured.tensions) load /= *width;
  }
  return measured;
}

void read_length(const Flags& flags, const std::string& option, double least_mm, double most_mm,
                 double& length) {
  length = value_of(flags, option, Quantity::kLength).value_or(length);
  const double mm = std::round(1e6 * length) / 1e3;
  if (mm < least_mm || mm > most_mm) {
    throw InputError("--", option, ": expected ", least_mm, " to ", most_mm, " mm, found ", mm, " mm");
  }
}

std::optional<DrapeSetup> read_drape(const Flags& flags) {
  require(flags, "drape", {"specimen", "cell", "picture"});
  if (!flags["drape"].as<bool>()) return std::nullopt;
  DrapeSetup setup;
  read_length(flags, "specimen", 240, 360, setup.diameter);
  read_length(flags, "cell", 2, 15, setup.cell);
  return setup;
}

muslin_world_def read_world(const Flags& flags) {
  muslin_world_def world = defaults(muslin_world_def_init);
  if (const auto name = text_of(flags, "solver")) world.solver = solver_named(*name, "--solver");
  if (const auto name = text_of(flags, "backend")) world.backend = backend_named(*name, "--backend");
  if (const auto text = text_of(flags, "threads")) {
    const double count = parse_number(*text).value_or(-1);
    if (count < 0 || count > kMaxThreads || count != std::floor(count)) {
      throw InputError("--threads: expected a whole number from 0 to ", kMaxThreads, ", found ",
                       quote(*text));
    }
    world.thread_count = static_cast<uint32_t>(count);
  }
  return world;
}

Flags parse(cxxopts::Options& options, int argc, const char* const* argv) {
  try {
    return options.parse(argc, argv);
  } catch (const std::exception& error) {  // cxxopts 3.0 and 3.1 name their base class differently
    throw InputError(error.what(), "; see muslin fabric --help");
  }
}

}  // namespace

std::optional<FabricOptions> parse_fabric_options(int argc, const char* const* argv) {
  cxxopts::Options options = describe_options();
  const Flags flags = parse(options, argc, argv);
  if (flags.count("help") > 0) {
    std::cout << options.help();
    return std::nullopt;
  }
  if (!flags.unmatched().empty()) {
    throw InputError("unexpected argument ", quote(flags.unmatched().front()), "; usage: muslin fabric ",
                     kUsage);
  }
  return FabricOptions{.lists_presets = argc < 2,
                       .base = text_of(flags, "fabric"),
                       .measurements = read_measurements(flags),
                       .cantilever = flags["cantilever"].as<bool>(),
                       .drape = read_drape(flags),
                       .picture = text_of(flags, "picture"),
                       .world = read_world(flags)};
}

}  // namespace muslin::tools
