// What the cantilever and drape tests share: a flat piece of fabric, partly clamped, left to droop.
#pragma once

#include <string>
#include <vector>

#include "src/geometry/mesh.h"
#include "tools/scene/scene.h"

namespace muslin::tools {

/// Level, with the weft along X and the warp along Y.
struct Specimen {
  Mesh mesh;
  std::vector<uint32_t> clamped;
  double overhang = 0;  ///< How far it reaches beyond the clamp [m]. This sets the time that it takes.
};

struct Settled {
  Scene scene;
  std::vector<float> positions;
  std::string solver;
  Warnings warnings;

  [[nodiscard]] Vector3 position(size_t vertex) const { return load_vector(&positions[3 * vertex]); }
};

/// Lets the specimen sink through thick air until it is at rest, and warns if it never is.
Settled settle(const Specimen& specimen, const muslin_fabric& fabric, const muslin_world_def& world);

/// Throws InputError, naming `place`, if the library refuses the fabric.
void check_fabric(const muslin_fabric& fabric, const std::string& place);

}  // namespace muslin::tools
