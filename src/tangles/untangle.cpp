#include "src/tangles/tangles.h"

namespace muslin {

// Undoes nothing yet: every tangle stays as it was.
void untangle(TangleScene& /*scene*/) {}

}  // namespace muslin
