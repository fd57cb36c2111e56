#include "tools/cli/data_folder.h"

#include <stdexcept>

#ifndef MUSLIN_DATA_FROM_COMMAND  // cmake/Install.cmake sets it, in a build that can be installed.
#define MUSLIN_DATA_FROM_COMMAND "../share/muslin"
#endif

namespace muslin::tools {

std::filesystem::path data_folder() {
  const std::filesystem::path beside = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::filesystem::path installed = (beside / MUSLIN_DATA_FROM_COMMAND).lexically_normal();
  for (const std::filesystem::path& folder : {beside / "muslin-data", installed}) {
    if (std::filesystem::is_directory(folder)) return std::filesystem::canonical(folder);
  }
  throw std::runtime_error("the data folder " + installed.string() + " is missing; install Muslin again");
}

}  // namespace muslin::tools
