#pragma once

#include <array>
#include <vector>

#include "tools/common/mesh.h"

namespace muslin::tools {

/// Triangles to draw, in world axes.
struct Surface {
  Mesh mesh;
  std::vector<std::array<Vec3, 3>> normals;  ///< At the corners of each triangle, on its front side.
  Vec3 colour;                               ///< Linear RGB.
  bool is_backdrop = false;                  ///< Casts no shadow, and is not drawn from behind.
};

/// Gives the mesh normals that vary smoothly, however its triangles are wound. A vertex normal whose cosine
/// with its triangle's is under `crease_cosine` marks a crease, not a curve.
Surface smooth_surface(Mesh mesh, double crease_cosine = 0.1);

/// Gives each triangle its own normal.
Surface faceted_surface(Mesh mesh);

}  // namespace muslin::tools
