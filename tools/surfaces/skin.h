#pragma once

#include <vector>

#include "src/geometry/topology.h"

namespace muslin::tools {

/// A cloth's surface on its way to a picture or a file. Its mesh's `uv` is the cutting pattern [m].
struct Skin {
  Mesh mesh;
  std::vector<double> values;    ///< At each vertex, a quantity to colour by. May be empty.
  std::vector<Vector3> normals;  ///< At each vertex. Empty until the surface is finished.
};

}  // namespace muslin::tools
