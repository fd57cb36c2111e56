// Tables as spreadsheets and loggers save them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace muslin::io {

/// Beyond what any spreadsheet has.
inline constexpr size_t kMaxCsvColumns = 100'000;

struct CsvRow {
  size_t line = 0;                 ///< Where the row starts, from 1.
  std::vector<std::string> cells;  ///< Unquoted and trimmed, without empty ones at the end.
  bool open_quote = false;         ///< The text ended inside a quoted cell.
  bool too_wide = false;           ///< It has filled cells beyond kMaxCsvColumns, which are left out.
};

/// Removes one row from the front of `text`, and advances `line` past it. A space as the separator stands for
/// any run of blanks.
CsvRow take_csv_row(std::string_view& text, char separator, size_t& line);

/// Reads one file's numbers with either decimal mark, and refuses those that could mean two things.
class CsvNumbers {
 public:
  CsvNumbers(std::string file, char separator) : file_(std::move(file)), separator_(separator) {}

  /// Throws InputError for anything but a finite number with the same decimal mark as those before.
  double read(const std::string& cell, size_t line, std::string_view column);

  /// Call after the last number. Throws InputError if the mark could as well separate thousands.
  void check_unambiguous() const;

 private:
  std::string file_;
  char separator_;
  char mark_ = '\0';
  bool mark_is_decimal_ = false;
  std::string first_marked_cell_;
  size_t first_marked_line_ = 0;
};

}  // namespace muslin::io
