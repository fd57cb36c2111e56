#pragma once

#include <optional>

#include "tools/common/mesh.h"

namespace muslin::tools {

/// Tells a cutting pattern from a texture atlas. Returns the unit [m] in which the texture coordinates have
/// the lengths of the mesh, whose positions are in metres: a usual unit, or `file_unit`.
std::optional<double> recognise_pattern(const Mesh& mesh, double file_unit);

}  // namespace muslin::tools
