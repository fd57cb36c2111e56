#pragma once

#include <map>

#include "tests/tools/scratch.h"

namespace muslin::tools {

/// The bytes of everything in a folder whose name ends that way, by name.
inline std::map<std::string, std::string> files_in(const std::filesystem::path& folder,
                                                   std::string_view ending = "") {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (!name.ends_with(ending)) continue;
    files[name] = entry.is_directory() ? "" : concat(std::ifstream(entry.path(), std::ios::binary).rdbuf());
  }
  return files;
}

}  // namespace muslin::tools
