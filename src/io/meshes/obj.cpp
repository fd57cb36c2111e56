#include <charconv>

#include "src/io/formats/text_file.h"
#include "src/io/meshes/parsers.h"

namespace muslin::io {
namespace {

constexpr size_t kMaxStatementBytes = size_t{1} << 20;
constexpr size_t kMaxGroupsAtOnce = 256;

/// Maya writes "This file uses centimeters as units for non-parametric coordinates."
std::optional<double> declared_unit(std::string_view comment) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kPhrases{
      {{"uses meters as units", "m"},
       {"uses centimeters as units", "cm"},
       {"uses millimeters as units", "mm"},
       {"uses inches as units", "in"}}};
  for (const auto& [phrase, symbol] : kPhrases) {
    if (comment.find(phrase) != std::string_view::npos) return metres_per(symbol);
  }
  return std::nullopt;
}

/// The indices of v, v/vt, v//vn or v/vt/vn. Those after the first may be empty, and are then 0.
std::optional<std::array<int, 3>> parse_corner(std::string_view text) {
  std::array<int, 3> indices{};
  for (size_t part = 0; part < indices.size(); ++part) {
    const size_t slash = text.find('/');
    const std::string_view digits = text.substr(0, slash);
    const auto [end, error] =
        std::from_chars(digits.begin() + (digits.starts_with('+') ? 1 : 0), digits.end(), indices[part]);
    if ((error != std::errc() || end != digits.end()) && (part == 0 || !digits.empty())) break;
    if (slash == std::string_view::npos) return indices;
    text.remove_prefix(slash + 1);
  }
  return std::nullopt;
}

/// OBJ counts from 1, or backwards from the latest element. An index that refers to none becomes index - 1.
int64_t zero_based(int64_t index, int64_t count_so_far) {
  return index < 0 && count_so_far + index >= 0 ? count_so_far + index : index - 1;
}

/// Statements that may go with a polygon mesh but have no bearing on its shape.
bool is_ignored(std::string_view keyword) {
  constexpr std::array<std::string_view, 13> kKeywords{
      "vn", "vp", "l", "p", "s", "mg", "lod", "bevel", "mtllib", "maplib", "usemap", "c_interp", "d_interp"};
  return std::ranges::count(kKeywords, keyword) > 0;
}

/// Refuses a file that is too large before any memory is taken for it. It counts a face as one triangle.
void check_statement_counts(std::string_view text, const std::string& file, const MeshLimits& limits) {
  size_t vertices = 0, uv = 0, faces = 0;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    const std::string keyword = lowercase(take_word(line).substr(0, 3));
    if (keyword == "v") ++vertices;
    if (keyword == "vt") ++uv;
    if (keyword == "f") ++faces;
  }
  limits.check_vertices(file, vertices);
  limits.check_texture_coordinates(file, uv);
  limits.check_triangles(file, faces);
}

class ObjParser {
 public:
  ObjParser(std::string_view text, const std::string& file, const MeshLimits& limits)
      : rest_(text), file_(file), limits_(limits) {
    polygons_.origin_words = "on line";
  }

  Polygons run() && {
    for (bool is_continued = false; !rest_.empty();) {
      std::string_view line = next_line();
      statement_line_ = line_;
      const bool continues = trim(line).ends_with('\\');
      const std::string keyword = lowercase(take_word(line));
      if (keyword == "v") {
        polygons_.positions.push_back(coordinates(continued_words(line), 3, 3));
      } else if (keyword == "vt") {
        polygons_.uv.push_back(coordinates(continued_words(line), 1, 2));
      } else if (keyword == "f") {
        add_face(continued_words(line));
      } else if (keyword == "g" || keyword == "o" || keyword == "usemtl") {
        regroup(keyword, words_of(line));
      } else if (!keyword.empty() && !is_continued && !is_ignored(keyword)) {
        polygons_.stray_lines.add(line_);
      }
      is_continued = continues && line_ == statement_line_;
    }
    check_faces();
    return std::move(polygons_);
  }

 private:
  using Words = std::vector<std::string_view>;

  /// Without its comment.
  std::string_view next_line() {
    const std::string_view line = take_line(rest_);
    ++line_;
    const size_t hash = std::min(line.find('#'), line.size());
    if (const auto unit = declared_unit(line.substr(hash)); unit && !polygons_.frame.is_unit_stated)
      polygons_.frame = {.unit = *unit, .is_unit_stated = true};
    return line.substr(0, hash);
  }

  [[nodiscard]] Words words_of(std::string_view line) const {
    if (line.size() > kMaxStatementBytes) fail("is longer than the limit of ", kMaxStatementBytes, " bytes");
    return split_words(line);
  }

  Words continued_words(std::string_view line) {
    Words words = words_of(line);
    while (!words.empty() && words.size() <= kMaxStatementBytes && words.back().ends_with('\\')) {
      words.back().remove_suffix(1);
      if (words.back().empty()) words.pop_back();
      for (const std::string_view word : words_of(next_line())) words.push_back(word);
    }
    return words;
  }

  /// Each word of `g` names a group, but the name of an object or a material may have spaces.
  void regroup(const std::string& keyword, const Words& words) {
    std::vector<std::string> names(words.begin(), words.end());
    if (keyword != "g" && !words.empty()) names = {join(words, " ")};
    if (names.size() > kMaxGroupsAtOnce)
      fail("names ", names.size(), " groups, and the limit is ", kMaxGroupsAtOnce);
    std::vector<uint32_t>& groups = groups_by_keyword_[keyword] = {};
    for (const std::string& name : names) groups.push_back(polygons_.groupings.number_of(name));
    grouping_.reset();
  }

  uint32_t grouping_in_force() {
    if (grouping_) return *grouping_;
    std::vector<uint32_t> groups;
    for (const auto& entry : groups_by_keyword_)
      groups.insert(groups.end(), entry.second.begin(), entry.second.end());
    return grouping_.emplace(polygons_.groupings.add(std::move(groups)));
  }

  /// Words after the first `kept`, such as weights and colours, are only checked.
  [[nodiscard]] Vector3 coordinates(const Words& words, size_t required, size_t kept) const {
    if (words.size() < required)
      fail("expected ", count_of(required, "coordinate"), ", found ", words.size());
    std::array<double, 3> values{};
    for (size_t k = 0; k < words.size(); ++k) {
      const double value = parse_coordinate(words[k], [&] { return place(); });
      if (k < kept) values[k] = value;
    }
    return load_vector(values.data());
  }

  void add_face(const Words& words) {
    if (words.size() < 3 || words.size() > kMaxFaceCorners)
      fail("a face needs 3 to ", kMaxFaceCorners, " corners, and this one has ", words.size());
    limits_.check_triangles(file_, triangle_count_ += words.size() - 2);
    for (const std::string_view word : words) {
      const std::optional<std::array<int, 3>> indices = parse_corner(word);
      if (!indices) fail(quote(word), " is not a face corner such as 7, 7/2 or 7/2/5");
      polygons_.corners.push_back({zero_based((*indices)[0], std::ssize(polygons_.positions)),
                                   zero_based((*indices)[1], std::ssize(polygons_.uv))});
    }
    polygons_.faces.push_back({static_cast<uint32_t>(words.size()), grouping_in_force(), statement_line_});
  }

  /// A face may come before its vertices, so this waits for the end of the file.
  void check_faces() const {
    if (polygons_.faces.empty()) throw InputError(file_, ": has no faces (lines such as \"f 1 2 3\")");
    polygons_.for_each_face([&](const PolygonFace& face, std::span<const FaceCorner> corners) {
      for (const FaceCorner& corner : corners) {
        if (in_range(corner.vertex, polygons_.positions.size())) continue;
        throw InputError(file_, ": line ", face.origin, ": there is no vertex ", corner.vertex + 1,
                         "; the file has ", polygons_.positions.size(), ", counted from 1");
      }
    });
  }

  [[nodiscard]] std::string place() const { return concat(file_, ": line ", statement_line_); }

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... cause) const {
    throw InputError(place(), ": ", cause...);
  }

  std::string_view rest_;
  const std::string& file_;
  const MeshLimits& limits_;
  size_t line_ = 0;
  size_t statement_line_ = 0;
  size_t triangle_count_ = 0;
  std::map<std::string, std::vector<uint32_t>> groups_by_keyword_;
  std::optional<uint32_t> grouping_;  ///< None until a face follows a change of groups.
  Polygons polygons_;
};

}  // namespace

Polygons parse_obj(std::string_view bytes, const std::string& file, const MeshLimits& limits) {
  const std::string text = with_ascii_typography(decode_text(bytes, file));
  check_statement_counts(text, file, limits);
  return ObjParser(text, file, limits).run();
}

}  // namespace muslin::io
