// The shortest way out for cloth that is in a body or exactly on one.
#pragma once

#include <vector>

#include "src/tangles/workspace.h"

namespace muslin::tangles {

struct Push {
  int point;
  Vector3 by;
};

/// Appends a fault if a corner of cloth triangle `t` is movable and lies on a body's surface.
void add_touch_fault(const SceneIndex& index, int t, int corner, std::vector<Fault>& faults);

/// The moves that take a fault's points clear of the body and carry along the layers in their way. There are
/// none if the fault is a piercing, or too deep.
std::vector<Push> escape_pushes(const Workspace& work, const Fault& fault);

}  // namespace muslin::tangles
