#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "src/geometry/mesh.h"

namespace muslin::tools {

class Texture;

/// Triangles to draw, in world axes.
struct Surface {
  Mesh mesh;
  std::vector<Corners> normals;            ///< At the corners of each triangle, on its front side.
  Vector3 colour = Vector3::Zero();        ///< Linear RGB.
  std::shared_ptr<const Texture> texture;  ///< Over the mesh's pattern. May be null.
  std::vector<double> fractions;  ///< If not empty, each vertex's place on the colour ramp, in place of both.
  bool is_cloth = false;          ///< Its back is paler.
  bool is_backdrop = false;       ///< Casts no shadow, and is not drawn from behind.
};

/// Gives the mesh the normals of its vertices. One whose cosine with its triangle's is under `crease_cosine`
/// marks a crease, not a curve.
Surface smooth_surface(Mesh mesh, std::span<const Vector3> normals, double crease_cosine = 0.1);

/// Gives each triangle its own normal.
Surface faceted_surface(Mesh mesh);

}  // namespace muslin::tools
