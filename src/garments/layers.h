// Parts the two layers of a garment that was sewn flat.
#pragma once

#include "src/garments/generated_mesh.h"

namespace muslin::garments {

/// `mesh` lies in the plane Z = 0, with edges about `cell` long. The triangles that face up rise by `gap`,
/// and the vertices that they share with those that face down by half of it. Triangles with no common vertex
/// end at least 0.9 `gap` apart, or 0.3 `cell` if that is less.
void part_layers(GeneratedMesh& mesh, double gap, double cell);

}  // namespace muslin::garments
