// Picks the solver, the length of a substep and the iterations in it.
#pragma once

#include <muslin/muslin.h>

#include "kernels/data/materials.h"
#include "src/scene/scene.h"

namespace muslin {

inline constexpr double kMinSubstep = 1e-7;
/// Soft fabrics would allow longer substeps, but contacts that are evaluated once in each would then give way
/// visibly [s].
inline constexpr double kMaxSubstepForFrozenContact = 1.0 / 1200;

struct Schedule {
  Method method = Method::kVbd;
  double substep = 0;  ///< That each step is planned with [s].
  int iterations = 0;  ///< As in Command, like the next two.
  int linear_iterations = 0;
  double tolerance = 0;
  int coarse_levels = 0;
  double projective_substep = 0;  ///< The usual one of projective dynamics, also for VBD [s].
  double longest_substep = 0;     ///< As in Command.
  /// False if the caller's fixed values leave the cloth unsolved, or may be too long a substep to be stable.
  bool converges = true;

  // The rest follows from the method and the caller's settings.
  muslin_world_def settings{};
  bool is_membrane = true;  ///< With hinges. If not, the solver has elements of its own.
  bool is_explicit = false, is_inextensible = false;
  bool has_point_contact = false;
  double velocity_kept = 1;  ///< In each substep.

  [[nodiscard]] bool is_coloured() const { return method == Method::kVbd; }
  [[nodiscard]] muslin_solver solver() const { return MUSLIN_SOLVER_VBD + static_cast<int>(method); }
};

/// The cheapest schedule of VBD or projective dynamics, within the caller's settings, that leaves little of
/// the predictor's error. It does not depend on the backend, so that all give the same bits.
Schedule plan_membrane(const muslin_world_def& settings, const Scene& scene);

/// Throws if a value is out of range.
void check_schedule(const Schedule& schedule);

}  // namespace muslin
