// The arrays of Materials that all solvers have.
#pragma once

#include "kernels/data/materials.h"
#include "src/compile/meshes.h"
#include "src/compile/primitives.h"

namespace muslin {

/// What the elements need.
struct FabricArrays {
  /// `stitch_times` has StitchRow::closed_at for the stitches of one cloth after another.
  FabricArrays(const std::vector<Cloth>& cloths, const RestMeshArrays& meshes,
               const std::vector<float>& stitch_times, bool is_membrane);

  void pack(Packer& packer, Materials& materials) const;

  double mass = 0;
  int piece_count = 0;
  bool limits_strain = false, is_general = false, is_curved = false;
  std::vector<FabricLaw> fabrics;
  std::vector<LumpedMaterial<float>> lumped;
  std::vector<Expanse<float>> expanses;
  std::vector<float> shared_fractions, hinge_stiffness, hinge_damping;
  std::vector<HingeYield<float>> hinge_yields;
  Rows<StitchRow> stitches;
  std::vector<ValueRow> breaking_stretch;
};

/// What contact needs.
struct SurfaceArrays {
  /// `radii` is Materials::point_radius, and may be empty.
  SurfaceArrays(const Scene& scene, const Numbering& numbering, const PrimitiveArrays& primitives,
                std::vector<float> radii);

  void pack(Packer& packer, Materials& materials) const;

  std::vector<Surface<float>> surfaces;
  std::vector<Pile> piles;
  std::vector<float> squeeze_forces, reach, point_radius;
};

}  // namespace muslin
