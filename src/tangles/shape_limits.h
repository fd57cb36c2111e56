// How far untangling may move points and distort triangles.
#pragma once

#include <span>

#include "src/tangles/patch.h"

namespace muslin::tangles {

/// Whether the triangles' edges and areas are acceptably near what they were at first.
bool in_shape(const Workspace& work, std::span<const int> triangles);

/// Moves the patch to `positions`, draws its triangles towards shapes well within the limits, and keeps each
/// point within its reach.
void move_within_limits(Patch& patch, const std::vector<Vector3>& positions);

}  // namespace muslin::tangles
