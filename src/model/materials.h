// Masses, fabrics and stitches in the kernels' order, as State and Model describe them.
#pragma once

#include "src/model/numbering.h"

namespace muslin {

struct Materials {
  /// `stitch_times` has StitchRow::closed_at for the stitches of one cloth after another.
  Materials(const std::vector<Cloth>& cloths, const Numbering& numbering,
            const std::vector<float>& stitch_times);

  std::vector<int> fabric_of;
  std::vector<Float4> moduli, limits;
  std::vector<Float4> vertices;
  Rows<StitchRow> stitches;
  double mass = 0;

  bool limit_strain = false;
  bool general = false;  ///< Whether the kernels need Model::fan_fabrics.
};

}  // namespace muslin
