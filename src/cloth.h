// A cloth as the host keeps it, in the caller's numbering and the world's coordinates.
#pragma once

#include <optional>
#include <vector>

#include "src/fabric.h"
#include "src/rest_shape.h"

namespace muslin {

struct Pin {
  int body;        ///< An index into the world's bodies.
  Vector3 anchor;  ///< In that body's frame.
};

struct VertexMotion {
  Vector3 position, velocity;
};

struct Cloth {
  muslin_cloth_id id;
  RestShape rest;
  Fabric fabric;
  std::vector<VertexMotion> start;  ///< Where the cloth was made. Once it is stepped, the backend knows.
  std::vector<std::optional<Pin>> pins;
};

}  // namespace muslin
