#pragma once

#include "src/geometry/polygons.h"
#include "src/support/units.h"

namespace muslin::io {

/// What every mesh reader gives: a file's faces, with what else it says about them.
struct Polygons : PolygonMesh {
  MeshFrame frame;
  std::string prim;        ///< The mesh's path in a USD file, or the name that chose it in a glTF file.
  FaultCount stray_lines;  ///< Of an OBJ file.
  std::string_view origin_words = "is face";  ///< They come before an origin in a warning.
};

}  // namespace muslin::io
