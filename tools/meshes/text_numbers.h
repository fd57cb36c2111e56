// What the screens of text formats share.
#pragma once

#include "tools/meshes/limits.h"

namespace muslin::tools {

/// Removes the first word from `text` and returns it; it is empty if there is none.
inline std::string_view take_word(std::string_view& text) {
  const auto is_blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  const auto* const first = std::find_if_not(text.begin(), text.end(), is_blank);
  const auto* const last = std::find_if(first, text.end(), is_blank);
  text = {last, text.end()};
  return {first, last};
}

/// Appends a space and the number, spelt with a decimal point, and returns its value. `place()` starts the
/// message of the InputError for a word that is no coordinate.
template <class Place>
double copy_coordinate(std::string_view word, std::string& screened, const Place& place) {
  if (word.empty()) throw InputError(place(), ": a number is missing");
  const size_t start = (screened += ' ').size();
  screened += word;
  std::replace(screened.begin() + static_cast<ptrdiff_t>(start), screened.end(), ',',
               '.');  // the exporter's locale
  const std::optional<double> value = parse_number(std::string_view(screened).substr(start));
  if (!value) throw InputError(place(), ": ", quote(word), " is not a finite number");
  if (std::abs(*value) > kMaxCoordinate)
    throw InputError(place(), ": ", quote(word), " is too large for a coordinate");
  return *value;
}

}  // namespace muslin::tools
