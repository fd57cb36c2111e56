#include "src/io/formats/csv.h"

#include <algorithm>

#include "src/support/diagnostics.h"

namespace muslin::io {
namespace {

void skip_padding(std::string_view& text, char separator) {
  while (text.starts_with(' ') || (separator != '\t' && text.starts_with('\t'))) text.remove_prefix(1);
}

/// Moves a quoted cell's content from `text`, which starts after the opening quote, to `cell`.
bool take_quoted(std::string_view& text, std::string& cell) {
  for (size_t end = text.find('"'); end != std::string_view::npos; end = text.find('"')) {
    cell += text.substr(0, end);
    text.remove_prefix(end + 1);
    if (!text.starts_with('"')) return true;
    cell += '"';
    text.remove_prefix(1);
  }
  text = {};
  return false;
}

/// Whether a number reads like "1,234" or "-12.500".
bool could_be_grouped(std::string_view number) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  const size_t mark = number.find_first_of(".,");
  return mark >= 1 && mark <= 3 && number.size() == mark + 4 && !number.starts_with('0') &&
         number.find_first_of("eE") == std::string_view::npos;
}

}  // namespace

CsvRow take_csv_row(std::string_view& text, char separator, size_t& line) {
  const std::string cell_ends{'\n', separator, separator == ' ' ? '\t' : separator};
  CsvRow row;
  row.line = line++;
  for (bool more = true; more;) {
    std::string cell;
    skip_padding(text, separator);
    if (text.starts_with('"')) {
      text.remove_prefix(1);
      row.open_quote = !take_quoted(text, cell);
      line += static_cast<size_t>(std::ranges::count(cell, '\n'));
    }
    const size_t end = std::min(text.find_first_of(cell_ends), text.size());
    cell += text.substr(0, end);
    if (row.cells.size() < kMaxCsvColumns) {
      row.cells.emplace_back(trim(cell));
    } else if (!trim(cell).empty()) {
      row.too_wide = true;
    }
    more = end < text.size() && text[end] != '\n';
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  return row;
}

double CsvNumbers::read(const std::string& cell, size_t line, std::string_view column) {
  const auto error = [&](const auto&... cause) {
    return InputError(file_, ": line ", line, ": column ", column, ": ", cause...);
  };
  if (cell.empty()) throw error("the cell is empty");
  std::string number = cell;
  std::ranges::replace(number, ',', '.');
  const std::optional<double> value = parse_number(number);
  if (!value) throw error(quote(cell), " is not a plain finite number");

  const size_t at = cell.find_first_of(".,");
  if (at == std::string::npos) return *value;
  if (mark_ == '\0') {
    mark_ = cell[at];
    first_marked_cell_ = cell;
    first_marked_line_ = line;
  } else if (mark_ != cell[at]) {
    throw error(quote(cell), " has another decimal mark than ", quote(first_marked_cell_), " on line ",
                first_marked_line_, "; use one mark, and no thousands separators");
  }
  // Semicolons come from the locales in which a point groups thousands.
  mark_is_decimal_ = mark_is_decimal_ || !could_be_grouped(cell) || (mark_ == '.' && separator_ != ';');
  return *value;
}

void CsvNumbers::check_unambiguous() const {
  if (mark_ == '\0' || mark_is_decimal_) return;
  throw InputError(file_, ": line ", first_marked_line_, ": in ", quote(first_marked_cell_), " the '", mark_,
                   "' could mark decimals or thousands; add a fourth decimal, or remove the separator");
}

}  // namespace muslin::io
