#pragma once

#include "src/geometry/bvh.h"
#include "tools/surfaces/skin.h"

namespace muslin::tools {

/// Subdivision cuts the corners off a mesh, so it would sink cloth into the hanger beneath it, or into the
/// next layer. This holds it back where it comes close, using that the simulated mesh crosses nothing.
class Clearance {
 public:
  /// `cloth` has all cloths as simulated, and `solids` all bodies. Vertices that are the same in `kin` are
  /// joined, as by a stitch. All three must outlive this.
  Clearance(const Mesh& cloth, std::span<const uint32_t> kin, const Mesh& solids);

  /// `skin` is the triangles of the cloth from `first_triangle` on, subdivided `levels` times, with normals.
  void restrain(Skin& skin, size_t first_triangle, int levels) const;

 private:
  [[nodiscard]] bool are_neighbours(const Triangle& a, const Triangle& b) const;

  const Mesh& cloth_;
  std::span<const uint32_t> kin_;
  const Mesh& solids_;
  Bvh cloth_bvh_, solid_bvh_;
};

}  // namespace muslin::tools
