// Looks for cloth that starts out crossing something, and frees what it can.
#pragma once

#include <string>
#include <vector>

#include "src/scene/scene.h"

namespace muslin {

struct TangleScene;

/// Adds a shape of a body that is at `pose`.
void add_shape(TangleScene& tangles, const Shape& shape, const Pose& pose, int owner);

/// Where edges pass through triangles of cloth, with the cloths where Cloth::motion has them.
std::vector<Vector3> find_cloth_crossings(const Scene& scene);

/// Moves vertices in Cloth::motion to undo shallow crossings. Returns warnings about all that it found.
std::vector<std::string> check_start(Scene& scene);

}  // namespace muslin
