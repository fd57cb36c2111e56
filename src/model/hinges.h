// The hinges of all cloths in the kernels' order, and the rows by which vertices gather their forces.
#pragma once

#include "src/model/numbering.h"

namespace muslin {

struct Hinges {
  Hinges(const std::vector<Cloth>& cloths, const Numbering& numbering);

  std::vector<HingeBlock> blocks;
  std::vector<float> stiffness, damping;
  Rows<IndexRow> forces;
};

}  // namespace muslin
