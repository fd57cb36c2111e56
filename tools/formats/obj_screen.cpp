#include "tools/formats/obj_screen.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <span>

#include "tools/common/diagnostics.h"
#include "tools/common/units.h"
#include "tools/meshes/text_numbers.h"

namespace muslin::tools {
namespace {

constexpr size_t kLongestStatement = size_t{1} << 20;
constexpr size_t kMostGroupsAtOnce = 256;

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

bool is_index(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  int index = 0;
  const char* const end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, index);
  return result.ec == std::errc() && result.ptr == end;
}

/// v, v/vt, v//vn or v/vt/vn, where the parts after the first may be empty.
bool is_corner(std::string_view text) {
  for (int part = 0; part < 3; ++part) {
    const size_t slash = text.find('/');
    const std::string_view index = text.substr(0, slash);
    if (!is_index(index) && (part == 0 || !index.empty())) return false;
    if (slash == std::string_view::npos) return true;
    text.remove_prefix(slash + 1);
  }
  return false;
}

/// What may go with a polygon mesh but has no bearing on its shape.
bool is_passed_over(std::string_view keyword) {
  constexpr std::array<std::string_view, 13> kKeywords{
      "vn", "vp", "l", "p", "s", "mg", "lod", "bevel", "mtllib", "maplib", "usemap", "c_interp", "d_interp"};
  return std::ranges::count(kKeywords, keyword) > 0;
}

/// A quick pass that takes no memory. It counts a face as one triangle.
void check_statement_counts(std::string_view text, const std::string& file, const MeshLimits& limits) {
  size_t vertices = 0;
  size_t uv = 0;
  size_t faces = 0;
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

class Screen {
 public:
  Screen(std::string_view text, const std::string& file, const MeshLimits& limits)
      : rest_(text), file_(file), limits_(limits) {}

  ScreenedObj run() && {
    for (bool is_continued = false; !rest_.empty();) {
      std::string_view line = next_line();
      statement_line_ = line_;
      const bool continues = trim(line).ends_with('\\');
      const std::string keyword = lowercase(take_word(line));
      if (keyword == "v" || keyword == "vt" || keyword == "f") {
        add_statement(keyword, continued_words(line));
        is_continued = false;
        continue;
      }
      if (keyword == "g" || keyword == "o" || keyword == "usemtl") {
        regroup(keyword, words_of(line));
      } else if (!keyword.empty() && !is_continued && !is_passed_over(keyword)) {
        result_.stray_lines.add(line_);
      }
      is_continued = continues;
    }
    return std::move(result_);
  }

 private:
  /// Without its comment.
  std::string_view next_line() {
    const std::string_view line = take_line(rest_);
    ++line_;
    const size_t hash = line.find('#');
    if (hash != std::string_view::npos && !result_.unit) result_.unit = declared_unit(line.substr(hash));
    return line.substr(0, hash);
  }

  [[nodiscard]] std::vector<std::string_view> words_of(std::string_view line) const {
    if (line.size() > kLongestStatement) fail("is longer than the limit of ", kLongestStatement, " bytes");
    std::vector<std::string_view> words;
    words.reserve(4);
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line))
      words.push_back(word);
    return words;
  }

  std::vector<std::string_view> continued_words(std::string_view line) {
    std::vector<std::string_view> words = words_of(line);
    while (!words.empty() && words.size() <= kLongestStatement && words.back().ends_with('\\')) {
      words.back().remove_suffix(1);
      if (words.back().empty()) words.pop_back();
      for (const std::string_view word : words_of(next_line())) words.push_back(word);
    }
    return words;
  }

  /// Each word of `g` names a group, but the name of an object or a material may have spaces.
  void regroup(const std::string& keyword, std::span<const std::string_view> words) {
    std::vector<std::string> names;
    for (const std::string_view word : words) {
      if (keyword == "g" || names.empty()) {
        names.emplace_back(word);
      } else {
        names.back().append(" ").append(word);
      }
    }
    if (names.size() > kMostGroupsAtOnce)
      fail("names ", names.size(), " groups, and the limit is ", kMostGroupsAtOnce);
    std::vector<uint32_t>& groups = groups_by_keyword_[keyword] = {};
    for (const std::string& name : names) groups.push_back(result_.groupings.number_of(name));
    grouping_.reset();
  }

  uint32_t grouping_in_force() {
    if (grouping_) return *grouping_;
    std::vector<uint32_t> groups;
    for (const auto& entry : groups_by_keyword_)
      groups.insert(groups.end(), entry.second.begin(), entry.second.end());
    return grouping_.emplace(result_.groupings.add(std::move(groups)));
  }

  void add_statement(const std::string& keyword, std::span<const std::string_view> words) {
    result_.statements += keyword;
    if (keyword == "f") {
      add_corners(words);
    } else {
      add_coordinates(words, keyword == "v" ? 3 : 1);
    }
    result_.statements += '\n';
  }

  void add_coordinates(std::span<const std::string_view> words, size_t least) {
    if (words.size() < least) fail("expected ", count_of(least, "coordinate"), ", found ", words.size());
    for (const std::string_view word : words)
      copy_coordinate(word, result_.statements, [&] { return place(); });
  }

  void add_corners(std::span<const std::string_view> words) {
    if (words.size() < 3 || words.size() > kMaxFaceCorners) {
      fail("a face needs 3 to ", kMaxFaceCorners, " corners, and this one has ", words.size());
    }
    limits_.check_triangles(file_, triangle_count_ += words.size() - 2);
    for (const std::string_view word : words) {
      if (!is_corner(word)) fail(quote(word), " is not a face corner such as 7, 7/2 or 7/2/5");
      result_.statements.append(" ").append(word.substr(0, word.find_last_not_of('/') + 1));
    }
    result_.faces.push_back({static_cast<uint32_t>(words.size()), grouping_in_force(), statement_line_});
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
  ScreenedObj result_;
};

}  // namespace

ScreenedObj screen_obj(std::string_view text, const std::string& file, const MeshLimits& limits) {
  check_statement_counts(text, file, limits);
  return Screen(text, file, limits).run();
}

}  // namespace muslin::tools
