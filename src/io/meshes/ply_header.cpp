#include "src/io/meshes/ply_header.h"

#include <tuple>
#include <utility>

namespace muslin::io {
namespace {

constexpr size_t kMaxPlyHeaderLines = 10'000;

NumberType ply_type(std::string_view word, const std::string& place) {
  using enum NumberType::Kind;
  constexpr std::array<std::tuple<std::string_view, std::string_view, NumberType>, 8> kTypes{
      {{"int8", "char", {kSigned, 1}},
       {"uint8", "uchar", {kUnsigned, 1}},
       {"int16", "short", {kSigned, 2}},
       {"uint16", "ushort", {kUnsigned, 2}},
       {"int32", "int", {kSigned, 4}},
       {"uint32", "uint", {kUnsigned, 4}},
       {"float32", "float", {kReal, 4}},
       {"float64", "double", {kReal, 8}}}};
  for (const auto& [alias, name, type] : kTypes) {
    if (word == alias || word == name) return type;
  }
  throw InputError(place, ": ", quote(word), " is not a type of PLY");
}

std::optional<std::endian> ply_byte_order(std::string_view format, const std::string& place) {
  if (format == "binary_little_endian") return std::endian::little;
  if (format == "binary_big_endian") return std::endian::big;
  if (format != "ascii") throw InputError(place, ": ", quote(format), " is not a format of PLY");
  return std::nullopt;
}

PlyElement ply_element(std::string_view words, const std::string& place) {
  const std::string name(take_word(words));
  const std::string_view word = take_word(words);
  const double count = parse_number(word).value_or(-1);
  if (count < 0 || count > kMaxCoordinate || count != std::floor(count)) {
    throw InputError(place, ": ", quote(word), " is not a count of elements");
  }
  return {name, static_cast<size_t>(count), {}};
}

PlyProperty ply_property(std::string_view words, const std::string& place) {
  std::optional<NumberType> length;
  std::string_view type = take_word(words);
  if (type == "list") {
    length = ply_type(take_word(words), place);
    type = take_word(words);
  }
  return {std::string(take_word(words)), ply_type(type, place), length};
}

}  // namespace

PlyHeader take_ply_header(std::string_view& content, const std::string& file, const MeshLimits& limits) {
  PlyHeader header;
  bool has_started = false;
  while (!content.empty() && header.line_count < kMaxPlyHeaderLines) {
    const std::string line = lowercase(take_line(content));
    const std::string place = concat(file, ": line ", ++header.line_count);
    std::string_view words = line;
    const std::string_view keyword = take_word(words);
    if (keyword.empty()) continue;
    if (!std::exchange(has_started, true) && keyword != "ply") break;
    if (keyword == "end_header") return header;
    if (keyword == "format") {
      header.byte_order = ply_byte_order(take_word(words), place);
    } else if (keyword == "element") {
      const PlyElement& element = header.elements.emplace_back(ply_element(words, place));
      if (element.name == "vertex") limits.check_vertices(file, element.count);
      if (element.name == "face") limits.check_triangles(file, element.count);
    } else if (keyword == "property") {
      if (header.elements.empty()) throw InputError(place, ": a property comes before any element");
      header.elements.back().properties.push_back(ply_property(words, place));
    }
  }
  throw InputError(file, R"(: is not a PLY file, which starts with "ply" and has "end_header" within )",
                   kMaxPlyHeaderLines, " lines");
}

}  // namespace muslin::io
