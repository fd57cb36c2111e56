#pragma once

#include "src/garments/generated_mesh.h"

namespace muslin::garments {

/// As muslin_garment_find_landmarks describes it.
std::vector<NamedVertex> find_shirt_landmarks(const Mesh& mesh);

}  // namespace muslin::garments
