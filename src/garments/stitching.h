// Replaces shared seam vertices by stitches.
#pragma once

#include "src/garments/generated_mesh.h"

namespace muslin::garments {

/// Gives each point of the pattern a vertex of its own, and stitches it to the one that it shared, which is
/// in the same place. The first triangle to use a vertex keeps it, so no index changes its meaning.
void stitch_seams(GeneratedMesh& mesh);

}  // namespace muslin::garments
