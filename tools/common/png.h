#pragma once

#include <filesystem>

#include "tools/common/image.h"

namespace muslin::tools {

void write_png(const std::filesystem::path& path, const Image& image);

}  // namespace muslin::tools
