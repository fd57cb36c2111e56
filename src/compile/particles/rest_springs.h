// The springs that stand in for a cloth's fabric, in the caller's numbering. They follow from triangles that
// share vertices, so none crosses a tear.
#pragma once

#include "src/compile/particles/settings.h"
#include "src/scene/cloth.h"

namespace muslin {

struct RestSpring {
  std::array<int, 2> ends;
  SpringKind kind;
  double length;     ///< [m]
  double stiffness;  ///< [N/m]
  int panel;
  Vector2 direction;  ///< In the pattern, of any length.
};

/// Those of the kinds that are on.
std::vector<RestSpring> springs_of(const Cloth& cloth, const SpringSettings& settings);

/// A substep [s] that the settings' integrator is stable at, with some margin.
double stable_spring_substep(const std::vector<Cloth>& cloths, const SpringSettings& settings);

}  // namespace muslin
