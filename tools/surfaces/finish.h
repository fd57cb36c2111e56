#pragma once

#include <optional>
#include <span>

#include "tools/surfaces/quilt.h"

namespace muslin::tools {

inline constexpr int kMaxSubdivisions = 4;

/// The subdivision and padding that a simulated sheet gets before it is drawn or exported.
struct Finish {
  int subdivisions = 0;
  std::optional<Quilt> quilt;  ///< Around the subdivided sheet.

  bool operator==(const Finish&) const = default;
};

/// Gives the sheets their finish and their normals. Their triangles must agree in their winding. Subdivision
/// keeps them clear of each other and of `solids`; see Clearance for `kin`, which counts the vertices of one
/// sheet after another. Throws InputError if the result would be too large.
std::vector<Skin> apply_finish(std::vector<Skin> sheets, std::span<const uint32_t> kin, const Mesh& solids,
                               const Finish& finish);

}  // namespace muslin::tools
