// The triangles around each vertex, as the rows that the membrane's kernels walk.
#pragma once

#include "src/model/numbering.h"

namespace muslin {

struct Fans {
  Fans(const std::vector<Cloth>& cloths, const Numbering& numbering, Method method);

  Rows<FanRow> triangles;
  std::vector<IndexRow> fabrics;  ///< For each row; the fabrics of all cloths are numbered in order.
  std::vector<ValueRow> breaks;   ///< See State::fan_breaks. Empty if nothing tears.
};

}  // namespace muslin
