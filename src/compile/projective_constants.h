// What projective dynamics needs beyond the rings: the constant part of its matrix, and its patches.
#pragma once

#include "kernels/solvers/projective/data.h"
#include "src/compile/meshes.h"
#include "src/compile/schedule.h"

namespace muslin {

/// Bending enters as the quadratic model of a flat sheet (Bergou et al., 2006), with its damping at the
/// schedule's substep. The matrix only steers the iterations; the forces are the hinges' own.
struct ProjectiveArrays {
  ProjectiveArrays(const std::vector<Cloth>& cloths, const RestMeshArrays& meshes, const Schedule& schedule);

  void pack(Packer& packer, Materials& materials) const;

  int levels;
  std::vector<float> own;
  std::vector<ValueRow> along_rings;
  Rows<ColumnRow> columns;
  std::vector<BoundaryFractions> boundary;
};

}  // namespace muslin
