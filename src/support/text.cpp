#include "src/support/text.h"

#include <unistr.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iomanip>
#include <numeric>

namespace muslin {
namespace {

constexpr std::string_view kBlanks = " \t\n\v\f";
constexpr size_t kMaxQuoteBytes = 60;

/// Edit distance in which swapping two neighbours counts as one edit.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> before(b.size() + 1);
  std::vector<size_t> last(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (size_t i = 1; i <= a.size(); ++i) {
    before.swap(last);
    last.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
  }
  return row.back();
}

const uint8_t* code_units(std::string_view text) { return reinterpret_cast<const uint8_t*>(text.data()); }

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    ucs4_t code = 0;
    const int length = u8_mbtoucr(&code, code_units(text), text.size());
    const bool is_control = code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0xfffe || code == 0xffff;
    const bool is_shown = length > 0 && !is_control;
    shown += is_shown ? text.substr(0, length) : "?";
    text.remove_prefix(is_shown ? length : 1);
  }
  return shown;
}

std::string printable_lines(std::string_view text) {
  std::string shown = printable(take_line(text));
  while (!text.empty()) shown += '\n' + printable(take_line(text));
  return shown;
}

size_t count_characters(std::string_view text) { return u8_mbsnlen(code_units(text), text.size()); }

std::string quote(std::string_view text) {
  return concat('"', printable(text.substr(0, kMaxQuoteBytes)), text.size() > kMaxQuoteBytes ? "..." : "",
                '"');
}

std::string count_of(size_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

std::string rounded(double value, int digits) {
  if (std::abs(value) >= std::pow(10, digits - 1)) return concat(std::fixed, std::setprecision(0), value);
  return concat(std::setprecision(digits), value);
}

std::string join(const std::vector<std::string_view>& words, std::string_view separator) {
  std::string joined;
  for (const std::string_view word : words) joined.append(joined.empty() ? "" : separator).append(word);
  return joined;
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string_view trim(std::string_view text) {
  const size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::string_view take_word(std::string_view& text) {
  const auto is_blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  const auto* const first = std::find_if_not(text.begin(), text.end(), is_blank);
  const auto* const last = std::find_if(first, text.end(), is_blank);
  text = {last, text.end()};
  return {first, last};
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) words.push_back(word);
  return words;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  size_t found = text.find(from);
  if (found == std::string::npos) return;
  std::string result;
  size_t done = 0;
  for (; found != std::string::npos; found = text.find(from, done)) {
    result.append(text, done, found - done).append(to);
    done = found + from.size();
  }
  result.append(text, done);
  text = std::move(result);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* const end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string_view nearest_word(std::string_view word, const std::vector<std::string_view>& candidates) {
  const std::string typed = lowercase(word.substr(0, kMaxQuoteBytes));
  // A shortened or lengthened name ("drag", "mesh_file") is many edits away, yet plainly the one meant.
  const auto cost = [&](std::string_view candidate) {
    const bool overlaps =
        std::min(typed.size(), candidate.size()) >= 3 &&
        (candidate.find(typed) != std::string_view::npos || typed.find(candidate) != std::string::npos);
    const size_t edits = edit_distance(typed, candidate);
    return std::pair(overlaps ? std::min<size_t>(edits, 2) : edits, edits);
  };
  return *std::ranges::min_element(candidates, {}, cost);
}

}  // namespace muslin
