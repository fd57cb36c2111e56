#pragma once

#include "tools/common/mesh.h"

namespace muslin::tools {

/// The area of the mesh's shadow on the XY plane, in which layers above each other count once.
double shadow_area(const Mesh& mesh);

}  // namespace muslin::tools
