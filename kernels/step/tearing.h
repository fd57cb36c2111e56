// Looks for yarns that are past their breaking strain. The host does the splitting: see src/scene/tearing.h.
#pragma once

#include "kernels/assembly/membrane.h"

namespace muslin::MUSLIN_TARGET {

MUSLIN_FN bool tear_check_is_due(const Command& command, int substeps_done) {
  const int every = static_cast<int>(min(max(kTearCheckTime / command.substep, 1.0F), 1e6F));
  return substeps_done % every == 0 || substeps_done == command.substeps;
}

/// Whether the weft or the warp of a triangle around the vertex is too long, where the substep starts.
template <class Real>
MUSLIN_FN bool is_overstretched(const Model& model, const State& state, int vertex) {
  const int lane = vertex % kBlock;
  bool found = false;
  walk_ring_at_start<Real>(model, state, vertex, [&](int row, Vec3<Real> first, Vec3<Real> second) {
    const RingRow& ring = model.rings.rows[row];
    const Vec3<Real> weft =
        first * load<Real>(ring.u_previous + lane) + second * load<Real>(ring.u_current + lane);
    const Vec3<Real> warp =
        first * load<Real>(ring.v_previous + lane) + second * load<Real>(ring.v_current + lane);
    found |= any(max(norm_squared(weft), norm_squared(warp)) >
                 load<Real>(model.breaking_stretch[row].value + lane));
  });
  return found;
}

}  // namespace muslin::MUSLIN_TARGET
