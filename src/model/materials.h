// What the fabrics make of the mesh: masses and stiffnesses, as State describes them.
#pragma once

#include "src/model/hinges.h"

namespace muslin {

struct Materials {
  Materials(const std::vector<Cloth>& cloths, const Numbering& numbering, const Hinges& hinges);

  std::vector<int> fabric_of;
  std::vector<Float4> moduli, rates;
  std::vector<Float4> vertices;
  std::vector<float> hinge_stiffness, hinge_damping;
};

}  // namespace muslin
