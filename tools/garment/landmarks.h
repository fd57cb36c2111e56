#pragma once

#include <vector>

#include "src/geometry/mesh.h"

namespace muslin::tools {

/// The landmarks that the T-shirt generator names, on a mesh with a neckline, two cuffs and a hem that is
/// posed as worn, along Y or Z. The front is where the neckline dips more. Any other mesh has none.
std::vector<Landmark> find_shirt_landmarks(const Mesh& mesh);

}  // namespace muslin::tools
