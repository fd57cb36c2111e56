// String helpers for readers and their messages.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/geometry/error.h"

namespace muslin {

template <class... Parts>
std::string concat(const Parts&... parts) {
  return text(parts...);
}

/// A user's text in quotes for a message, cut short and without control characters.
std::string quote(std::string_view text);

/// With a question mark for each control character, and for each byte that is not valid UTF-8.
std::string printable(std::string_view text);

/// The same, but with its line ends.
std::string printable_lines(std::string_view text);

/// In UTF-8.
size_t count_characters(std::string_view text);

/// "1 face", "2 faces".
std::string count_of(size_t count, std::string_view noun);

/// To that many significant digits, but with every digit before the point.
std::string rounded(double value, int digits = 3);

std::string join(const std::vector<std::string_view>& words, std::string_view separator = ", ");
std::string lowercase(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split_words(std::string_view text);
void replace_all(std::string& text, std::string_view from, std::string_view to);

/// Removes the first line from `text` and returns it without its newline.
std::string_view take_line(std::string_view& text);

/// Removes the first word from `text` and returns it; it is empty if there is none.
std::string_view take_word(std::string_view& text);

/// The finite number that the whole of `text` spells, in any locale with a decimal point.
std::optional<double> parse_number(std::string_view text);

/// The candidate with the least edit distance from `word`.
std::string_view nearest_word(std::string_view word, const std::vector<std::string_view>& candidates);

}  // namespace muslin
