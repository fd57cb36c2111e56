#include "tools/formats/npy.h"

#include "tools/common/text.h"

namespace muslin::tools {

std::string npy_header(std::string_view type, size_t rows, std::span<const size_t> row_shape) {
  // A multiple of 64, as the format asks, with room for three axes of any length.
  constexpr size_t kLength = 128;
  constexpr size_t kPreamble = 10;
  std::string header{'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, kLength - kPreamble, 0};
  header += concat("{'descr': '", type, "', 'fortran_order': False, 'shape': (", rows, ",");
  for (const size_t length : row_shape) header += concat(length, ",");
  header += ")}";
  header.resize(kLength - 1, ' ');
  return header + '\n';
}

}  // namespace muslin::tools
