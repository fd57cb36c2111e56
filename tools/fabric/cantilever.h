// The 41.5 degree cantilever test, simulated.
#pragma once

#include "tools/fabric/cut.h"
#include "tools/fabric/specimen.h"

namespace muslin::tools {

struct CantileverResult {
  double overhang = 0;  ///< Of the simulated strip [m].
  double elastica = 0;  ///< What theory gives for the fabric's bending stiffness [m].
  std::string solver;
  Warnings warnings;
};

/// Finds the length at which a strip cut in this direction droops to the test's angle. Throws InputError
/// for a fabric that is too limp or too stiff for the test.
CantileverResult run_cantilever_test(const muslin_fabric& fabric, Cut cut, const muslin_world_def& world);

}  // namespace muslin::tools
