// A spring of no length from a vertex to a gripper's anchor: energy = stiffness |u - to_anchor|^2 / 2.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

template <class Real>
struct AttachmentSpring {
  Vec3<Real> to_anchor;  ///< The displacement at which it is slack.
  Real stiffness;        ///< [N/m]

  [[nodiscard]] MUSLIN_FN Real energy(Vec3<Real> u) const {
    return stiffness * norm_squared(u - to_anchor) * Real(0.5F);
  }
  /// Minus the gradient, and the exact Hessian.
  [[nodiscard]] MUSLIN_FN VertexTerm<Real> term(Vec3<Real> u) const {
    return {(to_anchor - u) * stiffness, plus_identity(Sym3<Real>{}, stiffness)};
  }
};

}  // namespace muslin::MUSLIN_TARGET
