// tinyobjloader reads what it cannot parse as zero, knows no line continuations and keeps no line numbers.
// So it is given only statements that have been checked here.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace muslin::tools {

struct ScreenedFace {
  size_t line;      ///< Where it starts in the file, from 1.
  size_t grouping;  ///< Index into `groupings`.
};

struct ScreenedObj {
  std::string statements;  ///< Well-formed `v`, `vt` and `f` statements, one a line.
  std::vector<ScreenedFace> faces;
  /// The names of the groups, object and material in force: at the start, and after each change.
  std::vector<std::vector<std::string>> groupings{1};
  std::optional<double> unit;  ///< [m], if a comment declares it.
};

/// Throws InputError, naming `file` and the line, for a malformed vertex or face.
ScreenedObj screen_obj(std::string_view text, const std::string& file);

}  // namespace muslin::tools
