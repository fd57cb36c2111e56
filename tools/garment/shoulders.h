// Finding what a garment hangs by.
#pragma once

#include <optional>
#include <span>

#include "tools/garment/topology.h"

namespace muslin::tools {

/// Lengths are in the mesh's unit, and places are those after `turn`.
struct Shoulders {
  Quaternion turn = Quaternion::Identity();  ///< About Z, which lines the shoulders up with X.
  size_t neckline = 0;                       ///< Index into the openings.
  Bounds neck;                               ///< Around the upper part of the neckline.
  double span = 0;   ///< How far from the middle both shoulders are level enough to rest on an arm.
  double chest = 0;  ///< Half the width of the trunk.
};

/// Looks at a garment that stands along Z for an opening at its top, with cloth that spreads out to both
/// sides of it. The size of the mesh does not matter.
std::optional<Shoulders> find_shoulders(const Mesh& mesh, std::span<const Loop> openings);

Mesh turned(Mesh mesh, const Quaternion& turn);

}  // namespace muslin::tools
