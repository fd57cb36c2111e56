#pragma once

#include <cstdint>
#include <vector>

namespace muslin::tools {

struct Image {
  int width = 0;
  int height = 0;
  std::vector<uint8_t> rgb;  ///< sRGB, three bytes a pixel, top row first.
};

}  // namespace muslin::tools
