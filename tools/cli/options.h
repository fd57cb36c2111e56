// Options that several subcommands share.
#pragma once

#include <filesystem>

#include "tools/cli/command_line.h"
#include "tools/common/files.h"

namespace muslin::tools {

/// --solver, --backend, --threads, --duration and --pace.
void add_run_options(Syntax& syntax);
muslin_scene_def read_run_options(const CommandLine& line);

/// --prim, --unit, --up and --fabric.
void add_garment_options(Syntax& syntax);
/// It points into `line`.
muslin_mesh_file_def read_mesh_options(const CommandLine& line);

struct NamedFabric {
  std::string name;
  muslin_fabric values;
};
NamedFabric read_fabric_option(const CommandLine& line);

/// --out, which is required if there is no fallback.
std::filesystem::path read_folder_option(const CommandLine& line, const std::string& fallback = "");

}  // namespace muslin::tools
