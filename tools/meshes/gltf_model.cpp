#include "tools/meshes/gltf_model.h"

#include <fstream>

#include "tools/formats/gltf_screen.h"
#include "tools/meshes/bytes.h"

namespace muslin::tools {
namespace {

/// TinyGLTF also looks in the working folder, so it is told of a folder that is known when it comes back.
constexpr std::string_view kGltfFolder = "<folder>/";

struct BufferSource {
  std::string_view chunk;
  const std::optional<std::filesystem::path>& folder;
  size_t most_bytes;

  /// Returns the cause of a failure.
  std::string read(std::string_view uri, std::vector<unsigned char>& bytes) const {
    if (uri == kGlbChunkUri) {
      bytes.assign(chunk.begin(), chunk.end());
      return {};
    }
    if (!folder) return "other files are not read here";
    const std::filesystem::path path = *folder / uri;
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(path, error);
    if (error) return error.message();
    if (size > most_bytes) return concat("it has ", size, " bytes, and the limit is ", most_bytes);
    bytes.resize(size);
    std::ifstream stream(path, std::ios::binary);
    return stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))
               ? ""
               : "it cannot be read";
  }
};

/// A template, since later versions of TinyGLTF have one more callback.
template <class Callbacks>
Callbacks callbacks_for(BufferSource& source) {
  Callbacks callbacks{};
  callbacks.user_data = &source;
  callbacks.FileExists = [](const std::string& path, void*) { return path.starts_with(kGltfFolder); };
  callbacks.ExpandFilePath = [](const std::string& path, void*) { return path; };
  callbacks.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&, void*) {
    return false;
  };
  callbacks.ReadWholeFile = [](std::vector<unsigned char>* bytes, std::string* error, const std::string& path,
                               void* data) {
    *error =
        static_cast<BufferSource*>(data)->read(std::string_view(path).substr(kGltfFolder.size()), *bytes);
    return error->empty();
  };
  if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
    callbacks.GetFileSizeInBytes = [](size_t* size, std::string*, const std::string&, void*) {
      *size = 1;  // reading checks the limit
      return true;
    };
  }
  return callbacks;
}

std::optional<NumberType> gltf_number_type(int component_type) {
  using enum NumberType::Kind;
  switch (component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return NumberType{kSigned, 1};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return NumberType{kUnsigned, 1};
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return NumberType{kSigned, 2};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return NumberType{kUnsigned, 2};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return NumberType{kUnsigned, 4};
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return NumberType{kReal, 4};
    default:
      return std::nullopt;
  }
}

}  // namespace

GltfModel::GltfModel(std::string_view content, std::string file,
                     const std::optional<std::filesystem::path>& folder, const MeshLimits& limits)
    : file_(std::move(file)) {
  const ScreenedGltf screened = screen_gltf(content, file_, limits);
  BufferSource source{screened.chunk, folder, limits.bytes};
  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(callbacks_for<tinygltf::FsCallbacks>(source));
  std::string error;
  std::string warning;
  // It leaves out a primitive that it cannot parse, and says so only in `error`.
  if (!loader.LoadASCIIFromString(this, &error, &warning, screened.json.data(),
                                  static_cast<unsigned>(screened.json.size()), std::string(kGltfFolder)) ||
      !error.empty()) {
    replace_all(error, kGltfFolder, "");
    fail("TinyGLTF cannot read it: ", printable(error.substr(0, std::min<size_t>(error.find('\n'), 200))));
  }
}

std::vector<double> GltfModel::numbers(int accessor, size_t width) const {
  const tinygltf::Accessor& a = at(accessors, accessor, "accessors");
  if (tinygltf::GetNumComponentsInType(static_cast<uint32_t>(a.type)) != static_cast<int>(width)) {
    fail("accessors[", accessor, "]: expected ", count_of(width, "number"), " in each element");
  }
  std::vector<double> values =
      a.bufferView < 0 && a.sparse.isSparse
          ? std::vector<double>(a.count * width)
          : numbers({a.bufferView, a.byteOffset, a.count, width, a.componentType, a.normalized});
  if (!a.sparse.isSparse) return values;

  const auto count = static_cast<size_t>(a.sparse.count);
  const auto& at_rows = a.sparse.indices;
  const std::vector<double> rows = numbers(
      {at_rows.bufferView, static_cast<size_t>(at_rows.byteOffset), count, 1, at_rows.componentType, false});
  const std::vector<double> changed =
      numbers({a.sparse.values.bufferView, static_cast<size_t>(a.sparse.values.byteOffset), count, width,
               a.componentType, a.normalized});
  for (size_t k = 0; k < count; ++k) {
    if (!(rows[k] >= 0 && rows[k] < static_cast<double>(a.count)))
      fail("accessors[", accessor, "].sparse: there is no element ", rows[k]);
    std::copy_n(&changed[k * width], width, &values[static_cast<size_t>(rows[k]) * width]);
  }
  return values;
}

std::vector<double> GltfModel::numbers(const Extent& extent) const {
  if (extent.view < 0) fail("an accessor of a mesh has no bufferView");
  const tinygltf::BufferView& view = at(bufferViews, extent.view, "bufferViews");
  const std::vector<unsigned char>& buffer = at(buffers, view.buffer, "buffers").data;
  const std::optional<NumberType> type = gltf_number_type(extent.component_type);
  if (!type) fail(extent.component_type, " is not a componentType of glTF");
  if (extent.count == 0) return {};
  // The screen keeps each of these under 2^31, so nothing overflows.
  const size_t element = extent.width * type->size;
  const size_t stride = view.byteStride > 0 ? view.byteStride : element;
  if (view.byteOffset + view.byteLength > buffer.size())
    fail("bufferViews[", extent.view, "] runs past the end of its buffer");
  if (extent.offset + (extent.count - 1) * stride + element > view.byteLength) {
    fail("an accessor runs past the end of bufferViews[", extent.view, "]");
  }
  const std::string_view bytes(reinterpret_cast<const char*>(buffer.data()) + view.byteOffset,
                               view.byteLength);
  const bool is_share = extent.normalized && type->kind != NumberType::Kind::kReal;
  std::vector<double> values;
  values.reserve(extent.count * extent.width);
  for (size_t row = 0; row < extent.count; ++row) {
    for (size_t k = 0; k < extent.width; ++k) {
      const double value = type->load(bytes.substr(extent.offset + row * stride + k * type->size));
      values.push_back(is_share ? std::max(value / type->greatest(), -1.0) : value);
    }
  }
  return values;
}

}  // namespace muslin::tools
