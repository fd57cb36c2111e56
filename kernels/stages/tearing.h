// Looks for threads that are past their breaking strain. The host does the splitting: see src/tearing.h.
#pragma once

#include "kernels/math/algebra.h"

namespace muslin::MUSLIN_TARGET {

/// Threads are checked this often [s], and at the end of each step.
inline constexpr float kTearCheckTime = 1.0F / 600;

MUSLIN_FN bool tear_check_is_due(const Command& command, int substeps_done) {
  const int every = static_cast<int>(min(max(kTearCheckTime / command.substep, 1.0F), 1e6F));
  return substeps_done % every == 0 || substeps_done == command.substeps;
}

/// Whether the weft or the warp of a triangle around the vertex is too long, where the substep starts.
template <class Real>
MUSLIN_FN bool is_overstretched(const Job& job, int vertex) {
  using L = Lanes<Real>;
  const Model& model = job.model;
  const int lane = vertex % kBlock;
  const Vec3<Real> centre = L::load(job.state.position + vertex).xyz;
  Vec3<Real> previous = zero3<Real>();
  bool found = false;
  for (int row = model.fan_start[vertex / kBlock]; row < model.fan_start[vertex / kBlock + 1]; ++row) {
    const FanRow& fan = model.fans[row];
    const Vec3<Real> spoke = L::gather(job.state.position, fan.neighbour + lane).xyz - centre;
    const Vec3<Real> weft = previous * L::load(fan.u_previous + lane) + spoke * L::load(fan.u_current + lane);
    const Vec3<Real> warp = previous * L::load(fan.v_previous + lane) + spoke * L::load(fan.v_current + lane);
    found |=
        any(max(norm_squared(weft), norm_squared(warp)) > L::load(job.state.fan_breaks[row].value + lane));
    previous = spoke;
  }
  return found;
}

}  // namespace muslin::MUSLIN_TARGET
