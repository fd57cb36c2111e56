// What the mass-spring solver and position Verlet work with.
#pragma once

#include "kernels/data/workspace.h"

namespace muslin {

/// One spring for each of a block's vertices; padding leads back to the vertex, and has no stiffness.
struct alignas(64) SpringRow {
  int neighbour[kBlock];
  float length[kBlock];       ///< [m]
  float stiffness[kBlock];    ///< [N/m]
  float damping[kBlock];      ///< [N s/m]
  float max_tension[kBlock];  ///< [N]
};

/// Distances that are put back between two bounds once they are more than `slack` outside them [m].
struct alignas(64) LinkBlock {
  int node[2][kBlock];
  float shortest[kBlock], longest[kBlock], slack[kBlock];
  float closed_at[kBlock];  ///< As in StitchRow; until then, `longest` is longer.
};

struct LinkColour {
  int first, count;  ///< It starts a block.
};

enum class Integrator : int { kVerlet, kEuler, kRungeKutta };

/// Materials::solver_constants.
struct ParticleConstants {
  bool has_springs;  ///< If not, it is position Verlet, which has only links.
  bool has_cheap_contact;
  Integrator integrator;
  int colour_count;
  float energy_cap;  ///< [J]
  /// Ends that part by more than this many lengths of their spring in a substep mean that it has blown up.
  float max_jolt;
  RowTable<SpringRow> springs;
  const LinkColour* colours;
  const LinkBlock* links;
};

MUSLIN_RECORD(Particle) {
  Vec3<Real> displacement;
  Real inverse_mass;  ///< 0 if the vertex is held.
};

/// The cheap contact turns each pair of a block into a plane. Along its normal, the pair should open by the
/// axis's gap, and must open by `min_opening`.
struct alignas(64) PlaneBlock {
  Axis<float> plane[kBlock];
  float min_opening[kBlock];
  Axis<float> shift[kBlock];  ///< The sides' relative displacement, and its part along the normal.
};

/// The arrays are for each vertex, unless they say otherwise.
struct ParticleSystem {
  ParticleConstants constants;
  Array<Particle<float>> particles;
  Array<Float3> outside;  ///< Weight and air. On a held vertex, all that its holder has to bear so far [N].
  Array<Float3> stage_displacement[2];  ///< For even and odd stages of the integrator.
  Array<Float3> stage_velocity[2];
  Array<uint32_t> crowd;  ///< The pairs that push it in this round of the cheap contact.
  Array<PlaneBlock>
      planes;  ///< In the memory of PairWorkspace::blocks, which the cheap contact does not use.
};

}  // namespace muslin
