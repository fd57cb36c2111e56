// Directions that shorten the curves along which surfaces cross (Volino and Magnenat-Thalmann, "Resolving
// surface collisions through intersection contour minimization", 2006).
#pragma once

#include <vector>

#include "src/tangles/patch.h"

namespace muslin::tangles {

/// A direction no longer than 1 for each free point. `locality` blends from 0, where each side of a contour
/// moves as one, to 1, where each piercing moves along its own gradient.
std::vector<Vector3> contour_directions(const Patch& patch, const std::vector<Fault>& faults,
                                        double locality);

}  // namespace muslin::tangles
