// A sheet of equal rectangles, each cut along the same diagonal.
#pragma once

#include <muslin/muslin.h>

#include "src/generators/mesh.h"

namespace muslin::generators {

/// The definition's width and length must have been checked.
Mesh make_grid(const muslin_sheet_def& def);

}  // namespace muslin::generators
