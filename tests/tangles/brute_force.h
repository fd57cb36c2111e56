// Measures of a scene that try every pair of features and share no code with the library.
#pragma once

#include "src/tangles/tangles.h"

namespace muslin::test {

/// Cloth edges through cloth triangles with which they have no seam key in common.
int cloth_piercings(const TangleScene& scene);

/// Cloth edges through rigid triangles, and rigid edges through cloth triangles.
int rigid_piercings(const TangleScene& scene);

/// The least value of `f` on a fine lattice of points over the cloth, corners included.
double least_on_cloth(const TangleScene& scene, const std::function<double(const Vector3&)>& f);

/// The least height of owner `upper` over owner `lower`, among the vertices of either that are above or below
/// the other.
double least_height_over(const TangleScene& scene, int upper, int lower);

}  // namespace muslin::test
