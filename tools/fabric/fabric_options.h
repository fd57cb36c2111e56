#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "tools/fabric/drape.h"
#include "tools/fabric/measurements.h"

namespace muslin::tools {

struct FabricOptions {
  bool lists_presets = false;
  std::optional<std::string> base;  ///< A preset's name or a JSON file.
  Measurements measurements;
  bool cantilever = false;
  std::optional<DrapeSetup> drape;
  std::optional<std::filesystem::path> picture;
  muslin_world_def world = defaults(muslin_world_def_init);
};

/// Parses the arguments from "fabric" on. Prints the help and returns nothing if they ask for it.
/// Throws InputError.
std::optional<FabricOptions> parse_fabric_options(int argc, const char* const* argv);

}  // namespace muslin::tools
