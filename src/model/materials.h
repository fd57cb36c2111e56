// Masses, fabrics and stitches in the kernels' order, as State and Model describe them.
#pragma once

#include "src/model/numbering.h"

namespace muslin {

struct Materials {
  Materials(const std::vector<Cloth>& cloths, const Numbering& numbering);

  std::vector<int> fabric_of;
  std::vector<Float4> moduli, limits;
  std::vector<Float4> vertices;
  Rows<StitchRow> stitches;  ///< Their clock starts now.
  double mass = 0;
  bool general = false;  ///< Whether the kernels need Model::fan_fabrics.
};

}  // namespace muslin
