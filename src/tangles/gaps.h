// The gaps between the triangles at a cloth point and what is near them.
#pragma once

#include <vector>

#include "src/tangles/workspace.h"

namespace muslin::tangles {

struct Gap {
  Vector3 gradient;  ///< Of the gap's width, with respect to the point's position.
  double deficit;    ///< The wanted width minus the present one.
};

/// The gaps that are too narrow, or that would be if the point moved by `stride`.
std::vector<Gap> gaps_at(const Workspace& work, int point, double stride);

}  // namespace muslin::tangles
