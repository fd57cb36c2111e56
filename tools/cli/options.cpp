#include "tools/cli/options.h"

#include <cmath>

#include "src/support/names.h"

namespace muslin::tools {
namespace {

constexpr int kMaxThreads = 1024;
constexpr double kMinPace = 1e-3;
constexpr double kMaxPace = 1e3;
constexpr const char* kDefaultFabric = "cotton_jersey";

}  // namespace

void add_run_options(Syntax& syntax) {
  syntax.options.insert(
      syntax.options.end(),
      {{"solver", "NAME", solver_list() + " (default: the scene's)"},
       {"backend", "NAME", "auto, cpu or cuda (default: auto, which takes a GPU if there is one)"},
       {"threads", "N", "Threads of the CPU backend (default: 0, which picks them)"},
       {"duration", "S", "Seconds to simulate (default: the scene's)"},
       {"pace", "N", "Move bodies and grippers N times as fast, and end that much sooner (default: 1)"}});
}

muslin_scene_def read_run_options(const CommandLine& line) {
  muslin_scene_def overrides = defaults(muslin_scene_def_init);
  if (const auto name = line.find("solver")) overrides.solver = solver_named(*name, "--solver");
  if (const auto name = line.find("backend")) overrides.backend = backend_named(*name, "--backend");
  overrides.thread_count = read_count(line, "threads", 0, kMaxThreads).value_or(0);
  if (const auto text = line.find("duration")) {
    overrides.duration = parse_number(*text).value_or(-1);
    if (overrides.duration < 0) {
      throw InputError("--duration: expected 0 seconds or more, found ", quote(*text));
    }
  }
  overrides.pace = read_number(line, "pace", kMinPace, kMaxPace).value_or(overrides.pace);
  return overrides;
}

void add_garment_options(Syntax& syntax) {
  syntax.options.insert(
      syntax.options.end(),
      {{"prim", "PATH", "Which mesh of a USD or glTF file that has several"},
       {"unit", "UNIT", "m, dm, cm, mm, in, or a number of metres (default: the file's, or a guess)"},
       {"up", "AXIS", "y or z (default: found from the garment's shape)"},
       {"fabric", "NAME", concat("A fabric preset (default: ", kDefaultFabric, ")")}});
}

muslin_mesh_file_def read_mesh_options(const CommandLine& line) {
  muslin_mesh_file_def options = defaults(muslin_mesh_file_def_init);
  if (const auto name = line.find("unit")) options.unit = unit_named(*name, "--unit");
  if (const auto name = line.find("up")) options.up = up_axis_named(*name, "--up");
  if (line.find("prim")) options.prim = line.values.at("prim").c_str();
  return options;
}

NamedFabric read_fabric_option(const CommandLine& line) {
  NamedFabric fabric{line.find("fabric").value_or(kDefaultFabric), defaults(muslin_fabric_init)};
  check_input(muslin_fabric_set_preset(&fabric.values, fabric.name.c_str()), "--fabric");
  return fabric;
}

std::filesystem::path read_folder_option(const CommandLine& line, const std::string& fallback) {
  std::string folder = line.find("out").value_or(fallback);
  if (folder.empty() || folder.starts_with("--")) throw InputError("--out needs a folder, as in --out DIR");
  return folder;
}

}  // namespace muslin::tools
