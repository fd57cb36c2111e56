// What a generator hands to its caller.
#pragma once

#include <cstdint>
#include <vector>

namespace muslin::generators {

/// A vertex with a name.
struct Landmark {
  const char* name;  ///< A static string.
  uint32_t vertex;
};

/// The arrays of a muslin_cloth_def, and the mesh's landmarks.
struct Mesh {
  std::vector<float> positions;     ///< xyz of each vertex [m].
  std::vector<uint32_t> triangles;  ///< Three vertices each, anticlockwise seen from outside.
  std::vector<float> pattern;       ///< uv of each triangle corner [m].
  std::vector<uint32_t> stitches;   ///< Two vertices each.
  std::vector<Landmark> landmarks;
};

}  // namespace muslin::generators
