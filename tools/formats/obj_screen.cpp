#include "tools/formats/obj_screen.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <span>

#include "tools/common/diagnostics.h"
#include "tools/common/units.h"
#include "tools/formats/triangulator.h"

namespace muslin::tools {
namespace {

constexpr double kMaxCoordinate = 1e15;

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

class Screen {
 public:
  Screen(std::string_view text, const std::string& file) : rest_(text), file_(file) {}

  ScreenedObj run() && {
    while (!rest_.empty()) {
      std::vector<std::string_view> words = split_words(next_line());
      if (words.empty()) continue;
      const std::string keyword = lowercase(words.front());
      if (keyword == "g" || keyword == "o" || keyword == "usemtl")
        regroup(keyword, std::span(words).subspan(1));
      if (keyword != "v" && keyword != "vt" && keyword != "f") continue;
      statement_line_ = line_;
      words.erase(words.begin());
      join_continuations(words);

      result_.statements += keyword;
      if (keyword == "f") {
        add_corners(words);
      } else {
        add_coordinates(words, keyword == "v" ? 3 : 1);
      }
      result_.statements += '\n';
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

  void join_continuations(std::vector<std::string_view>& words) {
    while (!words.empty() && words.back().ends_with('\\')) {
      words.back().remove_suffix(1);
      if (words.back().empty()) words.pop_back();
      for (const std::string_view word : split_words(next_line())) words.push_back(word);
    }
  }

  /// Each word of `g` names a group, but the name of an object or a material may have spaces.
  void regroup(const std::string& keyword, std::span<const std::string_view> words) {
    std::vector<std::string>& names = names_by_keyword_[keyword] = {};
    for (const std::string_view word : words) {
      if (keyword == "g" || names.empty()) {
        names.emplace_back(word);
      } else {
        names.back().append(" ").append(word);
      }
    }
    std::vector<std::string>& grouping = result_.groupings.emplace_back();
    for (const auto& entry : names_by_keyword_)
      grouping.insert(grouping.end(), entry.second.begin(), entry.second.end());
  }

  void add_coordinates(std::span<const std::string_view> words, size_t least) {
    if (words.size() < least) fail("expected ", count_of(least, "coordinate"), ", found ", words.size());
    for (const std::string_view word : words) {
      std::string number(word);
      std::ranges::replace(number, ',', '.');  // some exporters follow the system's locale
      const std::optional<double> value = parse_number(number);
      if (!value) fail(quote(word), " is not a finite number");
      if (std::abs(*value) > kMaxCoordinate) fail(quote(word), " is too large for a coordinate");
      result_.statements.append(" ").append(number);
    }
  }

  void add_corners(std::span<const std::string_view> words) {
    if (words.size() < 3 || words.size() > kMaxFaceCorners) {
      fail("a face needs 3 to ", kMaxFaceCorners, " corners, and this one has ", words.size());
    }
    for (const std::string_view word : words) {
      if (!is_corner(word)) fail(quote(word), " is not a face corner such as 7, 7/2 or 7/2/5");
      result_.statements.append(" ").append(word.substr(0, word.find_last_not_of('/') + 1));
    }
    result_.faces.push_back({statement_line_, result_.groupings.size() - 1});
  }

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... cause) const {
    throw InputError(file_, ": line ", statement_line_, ": ", cause...);
  }

  std::string_view rest_;
  const std::string& file_;
  size_t line_ = 0;
  size_t statement_line_ = 0;
  std::map<std::string, std::vector<std::string>> names_by_keyword_;
  ScreenedObj result_;
};

}  // namespace

ScreenedObj screen_obj(std::string_view text, const std::string& file) { return Screen(text, file).run(); }

}  // namespace muslin::tools
