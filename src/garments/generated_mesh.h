// What a generator hands to its caller.
#pragma once

#include "src/geometry/mesh.h"

namespace muslin::garments {

/// A vertex with a name.
struct NamedVertex {
  const char* name;  ///< A static string.
  uint32_t vertex;
};

/// The arrays of a muslin_cloth_def, and the mesh's landmarks.
struct GeneratedMesh {
  std::vector<float> positions;     ///< xyz of each vertex [m].
  std::vector<uint32_t> triangles;  ///< Three vertices each, anticlockwise seen from outside.
  std::vector<float> pattern;       ///< uv of each triangle corner [m].
  std::vector<uint32_t> stitches;   ///< Two vertices each.
  std::vector<NamedVertex> landmarks;
};

}  // namespace muslin::garments
