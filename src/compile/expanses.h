// The sizes of the pieces that a cloth is in, as the air meets them.
#pragma once

#include "kernels/data/materials.h"
#include "src/scene/rest_shape.h"

namespace muslin {

/// For each vertex. The pieces are added to `piece_count`, and numbered by it.
std::vector<Expanse<float>> expanses_of(const RestShape& rest, int& piece_count);

}  // namespace muslin
