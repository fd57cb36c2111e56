// The hinges of all cloths in the kernels' order, and the rows by which vertices gather their forces.
#pragma once

#include "src/model/numbering.h"

namespace muslin {

struct Hinges {
  Hinges(const std::vector<Cloth>& cloths, const Numbering& numbering);

  struct Source {
    int cloth;
    const RestHinge* rest;
  };

  std::vector<Source> sources;  ///< For each hinge, without the padding.
  std::vector<HingeBlock> blocks;
  std::vector<int> row_start;
  std::vector<HingeRow> rows;
};

}  // namespace muslin
