#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "tools/scene/scene_file.h"

namespace muslin::tools {

struct RunOptions {
  std::filesystem::path scene;
  std::filesystem::path folder;
  SceneOverrides overrides;
};

/// Parses the arguments from "run" on. Prints the help and returns nothing if they ask for it.
/// Throws InputError.
std::optional<RunOptions> parse_run_options(std::span<const char* const> arguments);

}  // namespace muslin::tools
