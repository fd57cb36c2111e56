// The search for positions of a patch that have fewer crossings.
#pragma once

#include "src/tangles/patch.h"

namespace muslin::tangles {

/// Undoes all or most of the patch's faults in at most `steps` steps, or else leaves it exactly as it was and
/// returns false. What is freed may be barely clear, and further from its origin than it need be.
bool loosen(Patch& patch, int steps);

}  // namespace muslin::tangles
