// What the solvers work with inside a substep.
#pragma once

#include <cstdint>

#include "kernels/buffers/model.h"

namespace muslin {

/// All that acts on a vertex besides the membrane: its force at displacement u is `force - stiffness u`.
struct alignas(64) VertexBlock {
  float force[3][kBlock];
  float stiffness[6][kBlock];
};

/// A vertex's stiffness in a substep's first sweep, as in Factors.
struct alignas(64) FactorBlock {
  float entry[6][kBlock];
};

struct alignas(64) MatrixRow {
  float entry[3][3][kBlock];
};

struct alignas(64) SystemBlock {
  float elastic[6][kBlock];  ///< Diagonal blocks: of the fabric,
  float ambient[6][kBlock];  ///< of inertia and air,
  float contact[6][kBlock];  ///< of the pairs,
  float inverse[6][kBlock];  ///< and the inverse of their sum.
  float force[3][kBlock];    ///< Unbalanced, on pinned vertices too.
  float residual[3][kBlock], direction[3][kBlock], direction_image[3][kBlock], trial_image[3][kBlock];
  float active_pairs[kBlock];
};

inline constexpr int kMaxCoarseLevels = 4;

/// What projective dynamics works with; all null under VBD. Arrays that are not const are workspace.
struct LinearSystem {
  // The constant part of the matrix, bending and stitches, is the same for x, y and z.
  const float* own_constant;     ///< For each vertex.
  const ValueRow* fan_constant;  ///< For each fan row.
  const int* far_start;
  const FarRow* far_rows;

  MatrixRow* matrix;  ///< For each fan row: the block that couples a vertex to that neighbour.
  SystemBlock* blocks;
  Float4* pair_images;  ///< For each pair: its stiffness times `trial`.
  Float4* trial;        ///< For each node: the preconditioned residual.

  /// A patch on coarse level l is 4^l blocks of vertices.
  int levels;
  int level_start[kMaxCoarseLevels + 1];
  const Float4* rim_share;  ///< For each vertex and level: the share of its neighbours in other patches.
  SymmetricRecord* block_stiffness;  ///< For each level and block.
  SymmetricRecord* patch_stiffness;
  Float4* block_residual;
  Float4* patch_correction;
};

/// The workspace of solvers/particles.h, for each vertex.
struct Particles {
  Float4* outside;        ///< Weight and air. On a held vertex, all that its holder has to bear so far [N].
  Float4* stage_move[2];  ///< For even and odd stages of the integrator.
  Float4* stage_velocity[2];
  Float4* tether_stretch;
  uint32_t* crowd;  ///< The pairs that push it in this round of the cheap contact.
};

}  // namespace muslin
