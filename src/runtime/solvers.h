// The host's list of solvers: the one place that tells them apart.
#pragma once

#include <functional>

#include "src/compile/materials.h"
#include "src/compile/schedule.h"

namespace muslin {

/// Throws if a value is out of range.
void check_settings(const muslin_world_def& settings);
/// Whether its contact lets edges pass through each other.
bool may_cross(const muslin_world_def& settings);

Schedule choose_schedule(const muslin_world_def& settings, const Scene& scene);
/// Fills in the members that follow from the method and the settings.
void complete_schedule(Schedule& schedule, const muslin_world_def& settings);
/// How many equal substeps, none longer than `substep`, a step takes. Throws if they are absurdly many.
int count_substeps(double seconds, double substep);
/// Throws if the schedule is known to be unstable, so that a step that blew up is not worth another try.
void refuse_if_unstable(const Schedule& schedule, const Scene& scene, double time, double substep);

/// See Materials::point_radius.
std::vector<float> point_radii(const Scene& scene, const Numbering& numbering, const Schedule& schedule);

/// What a solver adds to Materials.
struct SolverArrays {
  SolverArrays(const Scene& scene, const RestMeshArrays& meshes, const Schedule& schedule,
               const std::vector<float>& stitch_times);

  std::function<void(Packer&, Materials&)> pack = [](Packer&, Materials&) {};
  std::array<uint64_t, 3> spring_counts{};  ///< Structural, shear and bending.
};

}  // namespace muslin
