// What the contact search finds, and what the contact stages keep of it.
#pragma once

#include "kernels/buffers/records.h"

namespace muslin {

/// Bounds now and at the search's horizon.
struct alignas(64) BoxBlock {
  float low[2][3][kBlock], high[2][3][kBlock];
};

/// Pairs of features that could touch before the next search. A point comes before its triangle. Node 0
/// is on the pair's first side and node 3 on its second; normals point from the second to the first.
struct alignas(64) PairBlock {
  int node[4][kBlock];
  int partner[kBlock];  ///< The target's place in its tree.
  int body[kBlock];     ///< 0 for cloth on cloth.
  int owner[kBlock];    ///< The target's.
  float kind[kBlock];
  float depth[kBlock];
  float radius[kBlock];      ///< The part of the features' distance that is solid body [m].
  float separation[kBlock];  ///< The gap at which they start to push [m].
  float friction[kBlock];
  float stiffness[kBlock];

  Float4 memory[kBlock];  ///< Friction, and the normal force in w, of the substep before, per unit mass.
  float sticks[kBlock];   ///< 1 if that friction was inside the cone.
  float stop[kBlock];     ///< The stop's part of that normal force.
};

/// All that a vertex needs of an active pair, in one cache line.
struct alignas(64) PairTerm {
  Float4 weights;
  Float4 force;  ///< On the first side, with its part along the normal in w [N].
  /// Its stiffness. The two w hold what slows VBD's sweeps, along the normal and across it. Under projective
  /// dynamics, the first holds the rolling_stiffness.
  Float4 diagonal, off;
};

/// What a block of pairs needs only within a step.
struct alignas(64) PairWork {
  // At the start of the current substep.
  Float4 guard[kBlock];     ///< A normal. w is the gap or, where that is wide, a lower bound on it.
  float clearance[kBlock];  ///< Gap between two planes across that normal that keep the sides apart [m].

  // Of its force in this substep; all but the first are set only in packs with an active pair. Stiffnesses
  // are per unit mass under VBD [1/s^2], and plain under projective dynamics [N/m].
  float normal_stiffness[kBlock];  ///< 0 unless the pair is active.
  Float4 normal[kBlock];           ///< w is the gap that the substep starts with, along this normal.
  Float4 weights[kBlock];          ///< Closest points: positive on the first side, negative on the second.
  float tangential_stiffness[kBlock];
  float share[kBlock];  ///< Of `stiffness`, that is in use.

  // Only in packs with a body. The stages that push pairs apart have their own use for `force`.
  Float4 force[kBlock];  ///< On the first side [N].
  Float4 arm[kBlock];    ///< From the body's origin.
};

/// The force and torque of a block of pairs that have yet to be added to their shapes' loads. A step may
/// pause with some, so they are no part of the workspace.
struct alignas(64) PairLoads {
  float force[3][kBlock], torque[3][kBlock];
};

/// What the next search hands on from a pair.
struct KeptPair {
  Float4 memory;
  float sticks, stop;
  int partner;
};

}  // namespace muslin
