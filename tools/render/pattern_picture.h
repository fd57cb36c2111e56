#pragma once

#include "src/geometry/mesh.h"
#include "tools/common/image.h"

namespace muslin::tools {

/// The islands of the texture coordinates, which must have some extent. They are moved into rows but not
/// turned or scaled apart, so u is to the right and v is up. Those with room for it show their number.
Image draw_pattern(const Mesh& mesh);

}  // namespace muslin::tools
