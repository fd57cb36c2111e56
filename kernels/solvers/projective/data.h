// What projective dynamics works with.
#pragma once

#include "kernels/data/bodies.h"
#include "kernels/data/topology.h"

namespace muslin {

/// A patch on coarse level l is 4^l blocks of vertices.
inline constexpr int kMaxCoarseLevels = 4;

/// Two entries of the matrix for each of a block's vertices: the column of a MatrixRow, and one that no
/// triangle accounts for. The former are those of the ring rows. A last ring row that only closes rings is
/// left out, and counts with the first.
struct alignas(64) ColumnRow {
  int neighbour[kBlock];
  int far[kBlock];
  float far_value[kBlock];  ///< [N/m]
};

/// For each level and each of a block's vertices: the fraction of its neighbours that are in other patches.
struct alignas(64) BoundaryFractions {
  float of_level[kMaxCoarseLevels][kBlock];
};

/// Materials::solver_constants. The constant part of the matrix, bending and stitches, is the same for x, y
/// and z.
struct ProjectiveConstants {
  const float* own;             ///< For each vertex.
  const ValueRow* along_rings;  ///< For each ring row.
  RowTable<ColumnRow> columns;
  const BoundaryFractions* boundary;  ///< For each block.
  int levels;
};

/// A 3 x 3 block for each of a block's vertices, as each backend loads it fastest.
struct alignas(64) MatrixRow {
#ifdef __CUDACC__
  Vec4<float> fours[2][kBlock];
  float last[kBlock];
#else
  float entry[3][3][kBlock];
#endif
};

struct alignas(64) SystemBlock {
  float elastic[6][kBlock];  ///< Diagonal blocks: of the fabric,
  float ambient[6][kBlock];  ///< of inertia and air,
  float contact[6][kBlock];  ///< and of the pairs.
  float area[3][kBlock];     ///< See area_vector.
  float force[3][kBlock];    ///< Unbalanced, on pinned vertices too.
};

/// What every iteration of conjugate gradients needs of a block's vertices.
struct alignas(64) KrylovBlock {
  float diagonal[6][kBlock];  ///< The elastic and the ambient block together.
  float factors[6][kBlock];   ///< The Factors of that with the pairs'.
  float residual[3][kBlock], direction[3][kBlock];
  /// The matrix times the direction, and times the preconditioned residual.
  float direction_product[3][kBlock], product[3][kBlock];
  int active_pairs[kBlock];
};

struct alignas(8) ActivePair {
  uint32_t pair;
  float weight;
};

/// The six rows of a body with mass. The vectors are as in KrylovBlock.
struct BodyRow {
  FixedWrench sum;              ///< Of the forces or the products that are being gathered.
  FixedWrench sum_of_bodies;    ///< The part of those forces that other bodies exert.
  long long hessian_sum[6][6];  ///< Likewise; only the lower half.
  float factors[6][6];
  Vec6 residual, preconditioned, product, direction, direction_product;
  Vec6 of_bodies;
  Vec6 step;                          ///< Since the system was built.
  float residual_work, product_work;  ///< The dot products of those two with the preconditioned residual.
};

inline constexpr int kPressSums = 17;

/// What squeeze.h finds for a prescribed body.
struct Squeeze {
  long long sums[kPressSums];  ///< In fixed point.
  Vec3<float> yield;
};

inline constexpr float kGramsPerKilogram = 1000;

inline constexpr int kPieceSums = 9;

/// What pieces.h adds up over a piece of cloth, in fixed point: its force, and its Hessian times the substep
/// squared [g].
struct PieceSums {
  long long of[kPieceSums];
};

struct LinearSystem {
  ProjectiveConstants constants;
  int level_start[kMaxCoarseLevels + 1];  ///< Among the patches.

  Array<MatrixRow> matrix;  ///< For each ColumnRow: the block that couples a vertex to that neighbour.
  Array<SystemBlock> blocks;
  Array<KrylovBlock> krylov;
  Array<Float3> corner_forces;  ///< Three runs of triangle_count, one for each node of a triangle.
  /// Four runs likewise, of the parts of a MembraneStiffness.
  Array<Vec4<float>> stiffnesses;
  Array<BodyRow> bodies;
  Array<Squeeze> squeezes;            ///< For each body.
  Array<ActivePair> active_pairs;     ///< Of each vertex, within its PairWorkspace::incidences_of.
  Array<Float3> pair_products;        ///< For each pair: its Hessian times the preconditioned residual.
  Array<Float3> preconditioned;       ///< For each node: the preconditioned residual.
  Array<Sym3<float>> block_hessians;  ///< For each level and block.
  Array<Factors<float>> patch_factors;
  Array<Float3> block_residuals, patch_corrections;
  Array<PieceSums> pieces;
  Array<Float3> piece_shifts;
};

}  // namespace muslin
