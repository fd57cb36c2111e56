// A sheet of equal rectangles, each cut along the same diagonal.
#pragma once

#include <muslin/muslin.h>

#include "src/garments/generated_mesh.h"

namespace muslin::garments {

/// The definition's width and length must have been checked.
GeneratedMesh make_grid(const muslin_sheet_def& def);

}  // namespace muslin::garments
