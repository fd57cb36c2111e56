#include "tools/common/png.h"

#include <stb_image_write.h>

#include <new>
#include <string>

#include "src/support/output_file.h"

namespace muslin::tools {

void write_png(const std::filesystem::path& path, const Image& image) {
  // Encoded in memory, because stb does not report a failed write.
  std::string bytes;
  const auto append = [](void* target, void* data, int size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(data), static_cast<size_t>(size));
  };
  if (stbi_write_png_to_func(append, &bytes, image.width, image.height, 3, image.rgb.data(), 0) == 0) {
    throw std::bad_alloc();
  }
  replace_file(path, bytes);
}

}  // namespace muslin::tools
