#pragma once

#include <string>

#include "tools/common/mesh.h"

namespace muslin::tools {

/// Where edges pass through triangles. Throws InputError, naming `place`, if the library refuses the mesh.
std::vector<Vec3> find_crossings(const Mesh& mesh, const std::string& place);

}  // namespace muslin::tools
