// Finds the neckline and shoulders of a garment.
#pragma once

#include <optional>
#include <span>

#include "src/geometry/topology.h"

namespace muslin::garments {

/// Lengths are in the mesh's unit, and places are those after `rotation`.
struct Shoulders {
  Quaternion rotation = Quaternion::Identity();  ///< About Z. It lines the shoulders up with X.
  size_t neckline = 0;                           ///< Index into the openings.
  Bounds neck;                                   ///< Around the upper part of the neckline.
  double span = 0;   ///< How far from the middle both shoulders are level enough to rest on an arm.
  double chest = 0;  ///< Half the width of the trunk.
};

/// Looks at a garment that stands along Z for an opening at its top, with cloth that spreads out to both
/// sides of it. The size of the mesh does not matter, and a flat one has no shoulders.
std::optional<Shoulders> find_shoulders(const Mesh& mesh, std::span<const Loop> openings);

}  // namespace muslin::garments
