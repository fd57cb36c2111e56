// tinyobjloader reads what it cannot parse as zero, knows no line continuations and keeps no line numbers.
// So it is given only statements that have been checked here.
#pragma once

#include <optional>

#include "tools/meshes/limits.h"
#include "tools/meshes/polygons.h"

namespace muslin::tools {

struct ScreenedObj {
  std::string statements;          ///< Well-formed `v`, `vt` and `f` statements, one a line.
  std::vector<PolygonFace> faces;  ///< Their origins are the lines where they start, from 1.
  Groupings groupings;             ///< Of groups, objects and materials.
  FaultCount stray_lines;
  std::optional<double> unit;  ///< [m], if a comment declares it.
};

/// Throws InputError, naming `file` and the line, for a malformed vertex or face.
ScreenedObj screen_obj(std::string_view text, const std::string& file, const MeshLimits& limits);

}  // namespace muslin::tools
