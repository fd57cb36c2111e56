// What projective dynamics needs beyond the fans: the constant part of its matrix, and its patches.
#pragma once

#include "src/model/fans.h"

namespace muslin {

/// See LinearSystem. Bending enters as the quadratic model of a flat sheet (Bergou et al., 2006), with its
/// damping at the given substep. The matrix only steers the iterations; the forces are the hinges' own.
struct ConstantMatrix {
  ConstantMatrix(const std::vector<Cloth>& cloths, const Numbering& numbering, const Rows<FanRow>& fans,
                 double substep);

  std::vector<float> own;
  std::vector<ValueRow> along_fans;
  Rows<FarRow> far;
  std::vector<Float4> rim_share;
};

}  // namespace muslin
