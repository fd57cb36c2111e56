#include "tools/formats/gltf_screen.h"

#include <limits>
#include <nlohmann/json.hpp>

#include "tools/meshes/bytes.h"

namespace muslin::tools {
namespace {

constexpr int kDeepestGltf = 64;
constexpr size_t kGlbHeaderBytes = 12;
constexpr size_t kGlbChunkHeaderBytes = 8;

bool is_among(std::string_view key, std::initializer_list<std::string_view> keys) {
  return std::ranges::count(keys, key) > 0;
}

/// Removes the first chunk from `rest`, and returns its data if it is of that type.
std::string_view take_glb_chunk(std::string_view& rest, std::string_view type, const std::string& file) {
  if (rest.size() < kGlbChunkHeaderBytes) return {};
  const size_t length = load_value<uint32_t>(rest);
  const bool matches = rest.substr(4, type.size()) == type;
  const std::string_view data = rest.substr(kGlbChunkHeaderBytes, length);
  if (matches && data.size() < length) throw InputError(file, ": is cut short in its ", type, " chunk");
  rest.remove_prefix(kGlbChunkHeaderBytes + data.size());
  return matches ? data : std::string_view();
}

void check_gltf_nesting(std::string_view json, const std::string& file) {
  int depth = 0;
  bool in_text = false;
  for (size_t at = 0; at < json.size() && depth >= 0; ++at) {
    const char c = json[at];
    if (c == '\\') ++at;
    if (c == '"') in_text = !in_text;
    if (in_text) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > kDeepestGltf) {
      throw InputError(file, ": nests deeper than the limit of ", kDeepestGltf, " levels");
    }
  }
}

bool is_gltf_index(const nlohmann::json& value) {
  if (!value.is_number()) return false;
  const double number = value;
  return number >= 0 && number <= std::numeric_limits<int32_t>::max() && number == std::floor(number);
}

/// Checks the values that geometry depends on, and removes what other programs have added.
void tidy_gltf(nlohmann::json& value, std::string_view key, const std::string& place) {
  const bool is_index_key =
      is_among(key, {"scene", "nodes", "children", "mesh", "skin", "material", "mode", "indices", "POSITION",
                     "TEXCOORD_0", "buffer", "bufferView", "byteOffset", "byteLength", "byteStride",
                     "componentType", "count"});
  if (value.is_array()) {
    for (size_t i = 0; i < value.size(); ++i) {
      if (!value[i].is_number() || is_index_key)
        tidy_gltf(value[i], key, place + '[' + std::to_string(i) + ']');
    }
  } else if (value.is_object()) {
    for (const char* added : {"extras", "extensions", "min", "max", "targets"}) value.erase(added);
    for (const auto& item : value.items()) {
      if (item.key().size() <= 32) tidy_gltf(item.value(), item.key(), place + '.' + printable(item.key()));
    }
  } else if (is_index_key) {
    if (!is_gltf_index(value))
      throw InputError(place, ": expected a whole number from 0, found ", quote(value.dump()));
    value = value.get<uint32_t>();
  } else if (is_among(key, {"matrix", "translation", "rotation", "scale"})) {
    throw InputError(place, ": expected a list of numbers, found ", quote(value.dump()));
  }
}

void check_gltf_extensions(const nlohmann::json& document, const std::string& file) {
  for (const std::string name : document.value("extensionsRequired", nlohmann::json::array())) {
    const bool is_looks = name.find("_material") != std::string::npos ||
                          name.find("_texture") != std::string::npos ||
                          name.find("_lights") != std::string::npos;
    if (is_looks || name == "KHR_mesh_quantization") continue;
    throw InputError(file, ": needs the extension ", quote(name),
                     ", which is not supported; export it without compression or instancing");
  }
}

/// Leaves in `chunk` the bytes that its buffer has.
void screen_gltf_buffers(nlohmann::json& buffers, std::string_view& chunk, const std::string& file,
                         const MeshLimits& limits) {
  size_t total = 0;
  for (nlohmann::json& buffer : buffers) {
    const size_t length = buffer.at("byteLength");
    limits.check_bytes(file, total += length);
    if (buffer.contains("uri")) continue;
    if (&buffer != &buffers.front() || length > chunk.size()) {
      throw InputError(file, ": a buffer of ", length,
                       " bytes has no \"uri\", and the file does not hold it");
    }
    buffer["uri"] = kGlbChunkUri;
    chunk = chunk.substr(0, length);
  }
}

nlohmann::json gltf_geometry(nlohmann::json document, const std::string& file) {
  if (!document.is_object() ||
      !document.value("asset", nlohmann::json::object()).value("version", "").starts_with('2')) {
    throw InputError(file, ": is not a glTF 2 file, whose asset.version is \"2.0\"");
  }
  check_gltf_extensions(document, file);
  nlohmann::json kept;
  kept["asset"]["version"] = "2.0";
  for (const char* key : {"scene", "scenes", "nodes", "meshes", "accessors", "bufferViews", "buffers"}) {
    if (document.contains(key)) tidy_gltf(kept[key] = std::move(document[key]), key, concat(file, ": ", key));
  }
  for (const nlohmann::json& material : document["materials"]) {
    kept["materials"].emplace_back()["name"] = material.value("name", "");
  }
  return kept;
}

}  // namespace

ScreenedGltf screen_gltf(std::string_view content, const std::string& file, const MeshLimits& limits) {
  std::string_view json = content;
  std::string_view chunk;
  if (is_glb(content)) {
    content.remove_prefix(std::min(content.size(), kGlbHeaderBytes));
    json = take_glb_chunk(content, "JSON", file);
    if (json.empty()) throw InputError(file, ": is cut short, or is not a glTF 2 file");
    chunk = take_glb_chunk(content, "BIN", file);
  }
  check_gltf_nesting(json, file);
  try {
    nlohmann::json document = gltf_geometry(nlohmann::json::parse(json), file);
    if (document.contains("buffers")) screen_gltf_buffers(document["buffers"], chunk, file, limits);
    return {document.dump(), chunk};
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError(file, ": is not valid glTF: ", printable(cause.substr(cause.find(']') + 2, 200)));
  }
}

}  // namespace muslin::tools
