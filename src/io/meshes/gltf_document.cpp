#include "src/io/meshes/gltf_document.h"

#include <resolv.h>

#include <charconv>

#include "src/io/formats/text_file.h"
#include "src/io/meshes/bytes.h"

namespace muslin::io {
namespace {

constexpr size_t kGlbHeaderBytes = 12;
constexpr size_t kGlbChunkHeaderBytes = 8;
constexpr JsonRules kGltfRules{.format = "glTF", .max_depth = 64, .allows_repeated_keys = true};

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

JsonField parse_container(std::string_view bytes, const std::string& file, std::string_view& binary_chunk) {
  if (!bytes.starts_with("glTF")) return JsonField::parse(bytes, file, kGltfRules);
  bytes.remove_prefix(std::min(bytes.size(), kGlbHeaderBytes));
  const std::string_view json = take_glb_chunk(bytes, "JSON", file);
  if (json.empty()) throw InputError(file, ": is cut short, or is not a glTF 2 file");
  binary_chunk = take_glb_chunk(bytes, "BIN", file);
  return JsonField::parse(json.substr(0, json.find('\0')), file, kGltfRules);  // some writers pad with zeros
}

NumberType component_type(const JsonField& field) {
  using enum NumberType::Kind;
  static const std::map<size_t, NumberType> kTypes{{5120, {kSigned, 1}},   {5121, {kUnsigned, 1}},
                                                   {5122, {kSigned, 2}},   {5123, {kUnsigned, 2}},
                                                   {5125, {kUnsigned, 4}}, {5126, {kReal, 4}}};
  const auto found = kTypes.find(gltf_integer(field));
  if (found == kTypes.end()) field.fail(field.number(), " is not a componentType of glTF");
  return found->second;
}

std::string decode_data_uri(const JsonField& uri) {
  std::string digits = uri.text();
  digits.erase(0, digits.find(',') + 1);
  digits.resize((digits.size() + 3) / 4 * 4, '=');
  std::string bytes(digits.size(), '\0');
  const int size = b64_pton(digits.c_str(), reinterpret_cast<unsigned char*>(bytes.data()), bytes.size());
  if (size < 0) uri.fail("its data is not valid base64");
  bytes.resize(size);
  return bytes;
}

std::string decode_percent_escapes(std::string text) {
  for (size_t at = text.find('%'); at < text.size() - 2 && text.size() > 2; at = text.find('%', at + 1)) {
    uint8_t byte = 0;
    if (std::from_chars(&text[at + 1], &text[at + 3], byte, 16).ptr == &text[at + 3])
      text.replace(at, 3, 1, static_cast<char>(byte));
  }
  return text;
}

}  // namespace

GltfDocument::GltfDocument(std::string_view bytes, const std::string& file,
                           std::optional<std::filesystem::path> folder, const MeshLimits& limits)
    : root_(parse_container(bytes, file, binary_chunk_)), folder_(std::move(folder)) {
  if (!root_.is_object() || !root_.find("asset") ||
      !root_.at("asset").text_or_empty("version").starts_with('2'))
    root_.fail("is not a glTF 2 file, whose asset.version is \"2.0\"");
  for (const JsonField& extension : root_.elements_of("extensionsRequired")) {
    const std::string name = extension.text();
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    if (has("_material") || has("_texture") || has("_lights") || name == "KHR_mesh_quantization") continue;
    root_.fail("needs the extension ", quote(name),
               ", which is not supported; export it without compression or instancing");
  }
  size_t total = 0;
  for (const JsonField& buffer : list("buffers"))
    limits.check_bytes(file, total += gltf_integer(buffer.at("byteLength")));
}

const std::vector<JsonField>& GltfDocument::list(const std::string& name) {
  const auto [entry, is_new] = lists_.try_emplace(name);
  if (is_new) entry->second = root_.elements_of(name);
  return entry->second;
}

const JsonField& GltfDocument::item(const std::string& name, size_t index) {
  const std::vector<JsonField>& items = list(name);
  if (index >= items.size()) root_.fail("there is no ", name, '[', index, "]; the file has ", items.size());
  return items[index];
}

size_t GltfDocument::element_count(size_t accessor) {
  return gltf_integer(item("accessors", accessor).at("count"));
}

std::string GltfDocument::read_uri(const JsonField& uri) const {
  if (uri.text().starts_with("data:")) return decode_data_uri(uri);
  if (!folder_) uri.fail("other files are not read here");
  try {
    return read_whole_file(*folder_ / decode_percent_escapes(uri.text()));
  } catch (const InputError& error) {
    uri.fail(error.what());
  }
}

std::string_view GltfDocument::buffer(size_t index) {
  const JsonField& field = item("buffers", index);
  const size_t length = gltf_integer(field.at("byteLength"));
  const auto [entry, is_new] = buffers_.try_emplace(index);
  if (const auto uri = is_new ? field.find("uri") : std::nullopt) {
    entry->second = read_uri(*uri).substr(0, length);
  } else if (is_new && index == 0) {
    entry->second = binary_chunk_.substr(0, length);
  }
  if (entry->second.size() < length) field.fail("holds ", entry->second.size(), " of its ", length, " bytes");
  return entry->second;
}

std::vector<double> GltfDocument::numbers(size_t accessor, size_t width) {
  const JsonField& field = item("accessors", accessor);
  if (field.at("type").text() != (width == 1 ? "SCALAR" : concat("VEC", width)))
    field.fail("expected ", count_of(width, "number"), " in each element");
  const size_t count = element_count(accessor);
  const std::optional<JsonField> sparse = field.find("sparse");
  std::vector<double> values = sparse && !field.find("bufferView") ? std::vector<double>(count * width)
                                                                   : decode(field, field, count, width);
  if (!sparse) return values;

  const size_t changes = sparse->at("count").whole_number(0, static_cast<uint32_t>(count));
  const std::vector<double> rows = decode(sparse->at("indices"), sparse->at("indices"), changes, 1);
  const std::vector<double> changed = decode(sparse->at("values"), field, changes, width);
  for (size_t k = 0; k < changes; ++k) {
    if (!(rows[k] >= 0 && rows[k] < static_cast<double>(count)))
      sparse->fail("there is no element ", rows[k]);
    std::copy_n(&changed[k * width], width, &values[static_cast<size_t>(rows[k]) * width]);
  }
  return values;
}

std::vector<double> GltfDocument::decode(const JsonField& source, const JsonField& format, size_t count,
                                         size_t width) {
  const size_t view_index = gltf_integer(source.at("bufferView"));
  const JsonField& view = item("bufferViews", view_index);
  const std::string_view whole = buffer(gltf_integer(view.at("buffer")));
  const size_t start = gltf_integer(view, "byteOffset").value_or(0);
  const size_t length = gltf_integer(view.at("byteLength"));
  if (start + length > whole.size()) view.fail("runs past the end of its buffer");

  const NumberType type = component_type(format.at("componentType"));
  const size_t offset = gltf_integer(source, "byteOffset").value_or(0);
  const size_t stride = std::max(gltf_integer(view, "byteStride").value_or(0), width * type.size);
  if (count > 0 && offset + (count - 1) * stride + width * type.size > length)
    source.fail("runs past the end of bufferViews[", view_index, "]");

  const std::optional<JsonField> normalized = format.find("normalized");
  const bool is_fraction = normalized && normalized->truth() && type.kind != NumberType::Kind::kReal;
  std::vector<double> values;
  values.reserve(count * width);
  for (size_t row = 0; row < count; ++row) {
    for (size_t k = 0; k < width; ++k) {
      const double value = type.load(whole.substr(start + offset + row * stride + k * type.size));
      values.push_back(is_fraction ? std::max(value / type.greatest(), -1.0) : value);
    }
  }
  return values;
}

}  // namespace muslin::io
