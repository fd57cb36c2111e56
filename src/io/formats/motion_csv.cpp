#include "src/io/formats/motion_csv.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "src/io/formats/csv.h"
#include "src/io/formats/text_file.h"
#include "src/support/units.h"

namespace muslin::io {
namespace {

constexpr std::array<std::string_view, 8> kColumnNames{"t", "x", "y", "z", "qw", "qx", "qy", "qz"};
constexpr size_t kRequiredColumns = 4;
constexpr size_t kMaxTitleLines = 1000;
constexpr std::ptrdiff_t kMaxLines = 20'000'000;
/// Rounding to one decimal takes a unit quaternion no further from length 1.
constexpr double kQuaternionSlack = 0.1;

/// Values in the order of kColumnNames, in SI units.
using Values = std::array<double, kColumnNames.size()>;

/// A header cell such as "X (mm)" or "q_w", in lower case and taken apart.
struct Heading {
  std::string name;
  std::string unit;
};

Heading parse_heading(std::string_view cell) {
  const size_t bracket = std::min(cell.find_first_of("(["), cell.size());
  Heading heading{lowercase(cell.substr(0, bracket)), lowercase(cell.substr(bracket))};
  std::erase_if(heading.name, [](char c) { return c == ' ' || c == '_' || c == '#' || c == '\n'; });
  std::erase_if(heading.unit, [](char c) { return std::string_view("()[] ").find(c) != std::string::npos; });
  if (heading.name == "time") heading.name = "t";
  return heading;
}

size_t column_named(std::string_view name) {
  return static_cast<size_t>(std::ranges::find(kColumnNames, name) - kColumnNames.begin());
}

std::optional<double> unit_scale(size_t column, std::string_view unit) {
  if (unit.empty() || unit == "-") return 1;
  if (column >= kRequiredColumns) return std::nullopt;
  if (column > 0) return metres_per(unit);
  if (unit == "s" || unit == "sec" || unit == "seconds") return 1;
  if (unit == "us" || unit == "\u00b5s" || unit == "\u03bcs") return 1e-6;
  if (unit == "ns") return 1e-9;
  return unit == "ms" ? std::optional(1e-3) : std::nullopt;
}

void refuse_too_wide(const CsvRow& row, const std::string& file) {
  if (row.too_wide)
    throw InputError(file, ": line ", row.line, ": has more than the limit of ", kMaxCsvColumns, " columns");
}

struct Header {
  CsvRow row;
  char separator = ',';
};

/// Removes any titles and the header from `text`. The header also decides the separator.
Header take_header(std::string_view& text, const std::string& file) {
  std::string near_miss;
  for (size_t line = 1; !text.empty() && line <= kMaxTitleLines; ++line) {
    std::string_view candidate = take_line(text);
    if (candidate.starts_with("# ")) candidate.remove_prefix(2);  // as numpy.savetxt writes it
    for (const char separator : {',', ';', '\t', '|', ' '}) {
      std::string_view rest = candidate;
      size_t next_line = line;
      const CsvRow row = take_csv_row(rest, separator, next_line);
      const auto has = [&](std::string_view name) {
        return std::ranges::any_of(row.cells,
                                   [&](const auto& cell) { return parse_heading(cell).name == name; });
      };
      const auto required = std::span(kColumnNames).first<kRequiredColumns>();
      const auto named = static_cast<size_t>(std::ranges::count_if(required, has));
      if (named == kRequiredColumns) {
        refuse_too_wide(row, file);
        return {row, separator};
      }
      if (named + 1 == kRequiredColumns && near_miss.empty())
        near_miss = concat("; line ", line, " lacks ", *std::ranges::find_if_not(required, has));
    }
  }
  throw InputError(file, ": found no header line that names the columns t, x, y and z", near_miss);
}

/// Loggers may put the units on a line of their own. Moves them into the headings, and returns the next line.
size_t take_units(std::string_view& text, Header& header) {
  std::string_view rest = text;
  size_t line = header.row.line + 1;
  const CsvRow units = take_csv_row(rest, header.separator, line);
  const auto has_digit = [](const std::string& cell) {
    return cell.find_first_of("0123456789") != std::string::npos;
  };
  if (units.open_quote || units.cells.size() > header.row.cells.size() || text.starts_with('#') ||
      std::ranges::any_of(units.cells, has_digit)) {
    return header.row.line + 1;
  }
  for (size_t i = 0; i < units.cells.size(); ++i) {
    if (!units.cells[i].empty()) header.row.cells[i] += concat(" (", units.cells[i], ")");
  }
  text = rest;
  return line;
}

struct Column {
  size_t cell;
  double scale;
};

/// Where the first four, or all eight, of kColumnNames are.
std::vector<Column> find_columns(const CsvRow& header, const std::string& file, Warnings& warnings) {
  const std::string place = concat(file, ": line ", header.line, ": ");
  std::array<std::optional<Column>, kColumnNames.size()> found;
  std::string ignored;
  for (size_t cell = 0; cell < header.cells.size(); ++cell) {
    const std::string& text = header.cells[cell];
    const Heading heading = parse_heading(text);
    const size_t column = column_named(heading.name);
    if (column == kColumnNames.size()) {
      if (!text.empty()) ignored += concat(ignored.empty() ? "" : ", ", quote(text));
      continue;
    }
    if (found[column]) throw InputError(place, "two columns are named ", heading.name);
    const std::optional<double> scale = unit_scale(column, heading.unit);
    if (!scale) throw InputError(place, "column ", quote(text), " has an unknown unit");
    found[column] = Column{cell, *scale};
  }

  const bool has_rotation = std::any_of(found.begin() + kRequiredColumns, found.end(),
                                        [](const auto& column) { return column.has_value(); });
  std::vector<Column> columns;
  for (size_t column = 0; column < (has_rotation ? found.size() : kRequiredColumns); ++column) {
    if (!found[column]) {
      throw InputError(place, "column ", kColumnNames[column],
                       " is missing; a rotation needs qw, qx, qy and qz");
    }
    columns.push_back(*found[column]);
  }
  // The ignored columns might be a rotation under other names.
  if (!has_rotation && !ignored.empty()) warnings.push_back(concat(place, "ignored the columns ", ignored));
  return columns;
}

void check_width(const CsvRow& row, const Header& header, const std::string& file) {
  if (row.open_quote) throw InputError(file, ": line ", row.line, ": a quotation mark is never closed");
  refuse_too_wide(row, file);
  const size_t width = header.row.cells.size();
  // Between blanks, an empty cell leaves no trace and would shift those after it.
  if (row.cells.size() > width || (header.separator == ' ' && row.cells.size() < width)) {
    throw InputError(file, ": line ", row.line, ": the row has ", count_of(row.cells.size(), "cell"),
                     " but the header has ", width,
                     header.separator == ',' ? "; decimal commas need quotes or another separator" : "");
  }
}

void append_key(Motion& motion, const Values& values, size_t line, const std::string& file) {
  const double time = values[0];
  if (!motion.keys.empty() && time <= motion.keys.back().time) {
    throw InputError(file, ": line ", line, ": time must increase, but ", time, " s follows ",
                     motion.keys.back().time, " s");
  }
  const std::optional<Quaternion> orientation = unit_quaternion(&values[kRequiredColumns]);
  if (!orientation)
    throw InputError(file, ": line ", line, ": the quaternion is zero; no turn is 1, 0, 0, 0");
  motion.keys.push_back({time, {load_vector(&values[1]), *orientation}});
}

}  // namespace

Motion read_motion_csv(const std::filesystem::path& path, Warnings& warnings) {
  return parse_motion_csv(read_whole_file(path), path.string(), warnings);
}

Motion parse_motion_csv(std::string_view bytes, const std::string& file, Warnings& warnings) {
  const std::string text = with_ascii_typography(decode_text(bytes, file));
  if (std::ranges::count(text, '\n') > kMaxLines)
    throw InputError(file, ": has more than the limit of 20 million lines");
  std::string_view rest = text;
  Header header = take_header(rest, file);
  size_t line = take_units(rest, header);
  const std::vector<Column> columns = find_columns(header.row, file, warnings);

  Motion motion{.keys = {}, .is_from_file = true};
  CsvNumbers numbers(file, header.separator);
  std::optional<Values> previous;
  bool has_odd_quaternion = false;
  while (!rest.empty()) {
    if (rest.starts_with("# ")) {  // without the space it could be a spreadsheet's #N/A
      take_line(rest);
      ++line;
      continue;
    }
    CsvRow row = take_csv_row(rest, header.separator, line);
    if ((row.cells.empty() && !row.open_quote) || row.cells == header.row.cells) continue;
    check_width(row, header, file);
    row.cells.resize(header.row.cells.size());

    Values values{0, 0, 0, 0, 1, 0, 0, 0};
    for (size_t i = 0; i < columns.size(); ++i) {
      values[i] = numbers.read(row.cells[columns[i].cell], row.line, kColumnNames[i]) * columns[i].scale;
    }
    if (values != previous) append_key(motion, values, row.line, file);
    previous = values;
    const double length = std::hypot(values[4], load_vector(&values[5]).norm());
    if (std::abs(length - 1) > kQuaternionSlack && !std::exchange(has_odd_quaternion, true)) {
      warnings.push_back(concat(file, ": line ", row.line, ": the quaternion has length ", length,
                                ", and is scaled to 1; check that qw, qx, qy and qz are not angles"));
    }
  }
  numbers.check_unambiguous();
  if (motion.keys.empty()) throw InputError(file, ": has no rows below the header on line ", header.row.line);
  return motion;
}

}  // namespace muslin::io
