#pragma once

#include <filesystem>

namespace muslin::tools {

/// The scenes that come with this executable, whether it is installed or in its build folder.
std::filesystem::path data_folder();

}  // namespace muslin::tools
