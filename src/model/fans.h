// The triangles around each vertex, as the rows that the membrane's kernels walk.
#pragma once

#include "src/model/numbering.h"

namespace muslin {

struct Fans {
  Fans(const std::vector<Cloth>& cloths, const Numbering& numbering);

  std::vector<int> start;
  std::vector<FanRow> rows;
};

}  // namespace muslin
