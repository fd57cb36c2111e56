// The list of solvers: the one place that turns a Method into a type.
#pragma once

#include "kernels/solvers/particles/solver.h"
#include "kernels/solvers/projective/solver.h"
#include "kernels/solvers/vbd/solver.h"

namespace muslin::MUSLIN_TARGET {

/// Calls visit.operator()<Solver>().
template <class Visit>
MUSLIN_FN void with_solver(Method method, const Visit& visit) {
  if (method == Method::kVbd) return visit.template operator()<VbdSolver>();
  if (method == Method::kProjective) return visit.template operator()<ProjectiveSolver>();
  visit.template operator()<ParticleSolver>();
}

}  // namespace muslin::MUSLIN_TARGET
