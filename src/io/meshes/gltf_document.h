// The JSON and the buffers of a glTF or GLB file, with every index and extent checked on access.
#pragma once

#include <map>

#include "src/io/formats/json_file.h"
#include "src/io/meshes/limits.h"

namespace muslin::io {

/// Failures throw InputError, which names the file and the key.
class GltfDocument {
 public:
  /// Buffers in other files are looked for from `folder`, and refused without one. `bytes` must outlive this.
  GltfDocument(std::string_view bytes, const std::string& file, std::optional<std::filesystem::path> folder,
               const MeshLimits& limits);

  [[nodiscard]] const JsonField& root() const { return root_; }

  /// A top-level list, such as "nodes". It is empty if the file lacks it.
  const std::vector<JsonField>& list(const std::string& name);
  const JsonField& item(const std::string& name, size_t index);

  size_t element_count(size_t accessor);

  /// The numbers of an accessor, which must have `width` in each element.
  std::vector<double> numbers(size_t accessor, size_t width);

 private:
  std::string_view buffer(size_t index);
  [[nodiscard]] std::string read_uri(const JsonField& uri) const;
  /// `source` has the keys bufferView and byteOffset, and `format` has componentType and normalized.
  std::vector<double> decode(const JsonField& source, const JsonField& format, size_t count, size_t width);

  std::string_view binary_chunk_;
  JsonField root_;
  std::optional<std::filesystem::path> folder_;
  std::map<std::string, std::vector<JsonField>> lists_;
  std::map<size_t, std::string> buffers_;
};

/// An index, a count or an offset. These stay under 2^31, so that their products do not overflow.
inline size_t gltf_integer(const JsonField& field) { return field.whole_number(0, INT32_MAX); }

inline std::optional<size_t> gltf_integer(const JsonField& object, std::string_view key) {
  const std::optional<JsonField> field = object.find(key);
  return field ? std::optional(gltf_integer(*field)) : std::nullopt;
}

}  // namespace muslin::io
