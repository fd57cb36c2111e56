#pragma once

#include <vector>

#include "kernels/data/topology.h"

namespace muslin {

/// Puts primitives in the order of a BVH's leaves, given a position for each node. Each run of 2^k of them is
/// sorted along its longest side, for falling k, which splits space as a k-d tree does.
/// `groups` has a number for each owner, and each group stays together.
void order_as_leaves(std::vector<Primitive>& primitives, const std::vector<Float3>& positions,
                     const std::vector<int>& groups);

}  // namespace muslin
