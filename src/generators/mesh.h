// What a generator hands to its caller.
#pragma once

#include <cstdint>
#include <vector>

namespace muslin::generators {

/// The arrays of a muslin_cloth_def.
struct Mesh {
  std::vector<float> positions;     ///< xyz of each vertex [m].
  std::vector<uint32_t> triangles;  ///< Three vertices each, anticlockwise seen from outside.
  std::vector<float> pattern;       ///< uv of each triangle corner [m].
};

}  // namespace muslin::generators
