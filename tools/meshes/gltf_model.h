// A glTF file as TinyGLTF loads it, with every index and extent checked on access.
#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <optional>

#include "tools/meshes/limits.h"

namespace muslin::tools {

class GltfModel : public tinygltf::Model {
 public:
  /// Buffers in other files are looked for from `folder`, and refused without one. Throws InputError.
  GltfModel(std::string_view content, std::string file, const std::optional<std::filesystem::path>& folder,
            const MeshLimits& limits);

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... cause) const {
    throw InputError(file_, ": ", cause...);
  }

  template <class Item>
  [[nodiscard]] const Item& at(const std::vector<Item>& items, int index, std::string_view name) const {
    if (index < 0 || index >= std::ssize(items))
      fail("there is no ", name, '[', index, "]; the file has ", items.size());
    return items[index];
  }

  [[nodiscard]] size_t count_in(int accessor) const { return at(accessors, accessor, "accessors").count; }

  /// The numbers of an accessor, which must have `width` in each element.
  [[nodiscard]] std::vector<double> numbers(int accessor, size_t width) const;

 private:
  struct Extent {
    int view;
    size_t offset, count, width;
    int component_type;
    bool normalized;
  };

  [[nodiscard]] std::vector<double> numbers(const Extent& extent) const;

  std::string file_;
};

}  // namespace muslin::tools
