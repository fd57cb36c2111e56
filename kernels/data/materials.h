// What follows from a world's fabrics and its solver. A new fabric replaces this and nothing else.
#pragma once

#include "kernels/data/topology.h"

namespace muslin {

/// How a node meets others.
MUSLIN_RECORD(Surface) {
  Real radius;          ///< Of the sphere or capsule around a body's node [m].
  Real half_thickness;  ///< Of cloth [m].
  Real friction;
  Real margin;  ///< How far the node may leave the path that the broad phase assumed [m].
};

/// How a node's fabric gives way in contact. Both are 0 on a body.
struct Pile {
  float softness;  ///< Its packing under one pascal, times its half thickness [m].
  float damping;   ///< [s]
};

/// What the elements around a vertex add up to.
MUSLIN_RECORD(LumpedMaterial) {
  Real mass;               ///< [kg]
  Real membrane, bending;  ///< Stiffness over that mass [1/s^2]. Bending has its friction stuck.
  Real damping;            ///< [s]
};

/// The numbers of a Membrane (see terms/membrane.h), for a substep of one second.
struct FabricLaw {
  static constexpr int kCount = 33;
  float numbers[kCount];
};

/// What the air meets at a vertex.
MUSLIN_RECORD(Expanse) {
  Real area;  ///< Its own [m^2].
  /// Of the piece of cloth that it is in: the root of the area is its `side`, and its `breadth` is at most
  /// four times the area over the perimeter [m].
  Real breadth, side;
  Real piece;  ///< That piece's number.
};

/// A hinge's internal friction and creasing: see terms/hinge_history.h. The inverse of no reach is 0.
MUSLIN_RECORD(HingeYield) { Real sticking, reach, inverse_reach, crease_fraction; };

/// One stitch for each of a block's vertices; padding has no stiffness.
struct alignas(64) StitchRow {
  int partner[kBlock];
  float stiffness[kBlock];  ///< [N/m]
  float closed_at[kBlock];  ///< When it has drawn its ends together, on Control::time's clock [s].
};

/// The solvers are numbered as in muslin_solver, less one. Only kernels/solvers/solvers.h looks at this.
enum class Method : int { kVbd, kProjective, kSprings, kPositionVerlet };

struct Materials {
  Method method;
  const void* solver_constants;  ///< Of the type that the solver declares, if it has any.
  float mass;                    ///< Of all cloth [kg].
  int matrix_row_count;          ///< Of projective dynamics.
  int piece_count;
  bool limits_strain;  ///< Some fabric does.
  bool is_general;     ///< That, or fabrics meet in a cloth. If not, Topology::fabric_of is enough.
  bool is_curved;      ///< Whether some fabric stiffens, or has friction in stretch or shear.
  const FabricLaw* fabrics;
  const LumpedMaterial<float>* lumped;  ///< For each vertex, like the next two.
  const Expanse<float>* expanses;
  /// Of LumpedMaterial::membrane, that most neighbours have too. Only that slows the smooth motion of VBD.
  const float* shared_fractions;
  const HingeYield<float>* hinge_yields;  ///< Null if no fabric creases or has friction in bending.
  const float* hinge_stiffness;           ///< [N m]
  const float* hinge_damping;             ///< [s], times 1 + HingeYield::sticking.
  RowTable<StitchRow> stitches;
  /// For each ring row: the squared stretch at which a yarn of its triangle breaks. Null if nothing tears.
  const ValueRow* breaking_stretch;

  const Surface<float>* surfaces;  ///< For each node.
  const Pile* piles;
  const float* squeeze_forces;  ///< For each body [N]; 0 unless it is prescribed.
  /// For each primitive: the most that its nodes' radius and half thickness add up to [m].
  const float* reach;
  /// If cloth meets cloth point to point: each vertex's radius [m], and the vertices that it never meets.
  const float* point_radius;
  RowTable<IndexRow> point_exclusions;
};

}  // namespace muslin
