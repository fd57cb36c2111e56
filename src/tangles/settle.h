// Tidying a patch whose crossings have been undone.
#pragma once

#include "src/tangles/patch.h"

namespace muslin::tangles {

/// Draws the points that have moved back towards their origins and their first edge lengths, while opening
/// the gaps round them. It adds no fault, and leaves alone the triangles that still have one.
void settle(Patch& patch, int sweeps);

}  // namespace muslin::tangles
