// The state: one for each world.
#pragma once

#include <cstdint>

#include "kernels/buffers/bodies.h"
#include "kernels/buffers/control.h"
#include "kernels/buffers/model.h"
#include "kernels/buffers/pairs.h"
#include "kernels/buffers/solvers.h"

namespace muslin {

/// How a node meets others.
struct alignas(16) Surface {
  float radius;          ///< Of the sphere or capsule around a body's node [m].
  float half_thickness;  ///< Of cloth [m].
  float friction;
  float leeway;  ///< How far the node may stray from the path that the last search assumed [m].
};

/// Where a node is fixed, in the frame of the body that carries it.
struct alignas(16) Anchor {
  float x, y, z;
  int body;  ///< kFree for a vertex that nothing holds.
};
inline constexpr int kFree = -1;

struct State {
  // For each node.
  Float4* position;      ///< At the start of the substep; w is 1 / mass, and 0 on a body.
  Float4* move;          ///< Displacement in this substep: the unknown.
  Float4* guess;         ///< Its first guess; w is the mass.
  Float4* velocity;      ///< w is 1 if contacts bear the vertex, falling to 0 with their load.
  Float4* acceleration;  ///< w is the share of it that the next first guess may repeat.
  Float4* remainder;     ///< What rounding has left out of `position`.
  Float4* aim;        ///< Where its anchor was at the start of the substep. A node that yields lags behind.
  uint32_t* pressed;  ///< Whether a pair left it no room to catch up.
  int* carrier;       ///< In the late rounds of separation: the body that it moves with, if any.
  Anchor* anchors;
  const Float4* anchor_travel;  ///< In this step, on meshes that deform; else null.
  float* mobility;              ///< 1 for a free vertex, else 0.
  const Surface* surfaces;
  Float4* given_wind;  ///< For each vertex; w is 1 where the caller has given it.

  Float4* rested_at;  ///< For each vertex: where it was when the calm began. w is 0 if that no longer counts.

  // For each node, if there are grippers.
  float* grip_of;   ///< Index into `grips`, or -1.
  Float4* tethers;  ///< From a vertex to where its compliant gripper wants it, with the stiffness in w.
  const uint32_t* spared;  ///< The bits of the pads that leave it alone.
  Grip* grips;

  // What follows from the fabrics.
  const Float4* fabric_moduli;  ///< Weft, warp, coupling and shear [N/m].
  const Float4* fabric_limits;  ///< The three numbers of a StrainLimit, and the damping time [s].
  /// For each fan row: the squared stretch at which a thread of its triangle breaks. Null if nothing tears.
  const ValueRow* fan_breaks;
  /// For each vertex: its mass [kg], its membrane's and hinges' stiffness over that mass [1/s^2], and its
  /// damping time [s].
  const Float4* vertex_material;
  const float* hinge_stiffness;  ///< [N m]
  const float* hinge_damping;    ///< [s]

  TargetHistory* targets;  ///< For each body.
  BodyMotion* motions;
  RigidBody* rigid_bodies;
  const int* rigid_body_of;  ///< For each body: an index into those, or -1.
  BodyLoad* loads;           ///< By owner: of each body's pins and grippers, then of each shape's contacts.

  // The last contact search.
  Float4* searched_at;  ///< For each node: where it was, with its leeway in w,
  Float4* travel;       ///< and how far the search assumed that it would go.
  int* kept_start;      ///< First pair of each query, and the end.
  PairBlock* pairs;
  PairLoads* pair_loads;
  int pair_capacity;
  int* incidence_start;  ///< For each node, and the end.
  int* incidences;       ///< 4 * pair + slot, rising for each node.

  /// It starts the *summary*, which goes on with `targets`, `loads`, `rigid_bodies` and `grips`: all that the
  /// host needs after a step.
  Control* control;
  int summary_size;  ///< In bytes.

  // Workspace. It holds nothing between steps, so worlds take turns with it: see kernels/workspace.h.
  Float4* hinge_forces;  ///< Four runs of hinge_count, one for each node of a hinge, then a zero.
  VertexBlock* vertex_terms;
  FactorBlock* vertex_factors;
  float* partial_sums;  ///< Two for each block of vertices.
  LinearSystem system;
  Particles particles;
  Float4* air_flow;        ///< For each vertex: the air's velocity relative to it.
  VertexBlock* air_terms;  ///< The air's force at those flows, and how it falls with velocity [N s/m].
  BoxBlock* boxes;
  int* query_start;  ///< Like kept_start, of the search that is under way.
  KeptPair* kept;
  PairWork* pair_work;
  PairTerm* pair_terms;
  float* pair_slots;  ///< For each pair: bit k is set if its force acts on its node k.
  /// Twice as long as `incidences`. A search also stages its finds here, and between searches the linear
  /// solve lists the active incidences with their weights.
  int* sort_scratch;
};

}  // namespace muslin
