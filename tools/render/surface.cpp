#include "tools/render/surface.h"

namespace muslin::tools {

Surface faceted_surface(Mesh mesh) {
  Surface surface;
  surface.normals.reserve(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) {
    const Vector3 normal = direction_of(area_normal(mesh.corners(triangle)));
    surface.normals.push_back({normal, normal, normal});
  }
  surface.mesh = std::move(mesh);
  return surface;
}

Surface smooth_surface(Mesh mesh, std::span<const Vector3> normals, double crease_cosine) {
  Surface surface = faceted_surface(std::move(mesh));
  for (size_t t = 0; t < surface.normals.size(); ++t) {
    for (size_t k = 0; k < 3; ++k) {
      const Vector3& smooth = normals[surface.mesh.triangles[t][k]];
      if (smooth.dot(surface.normals[t][k]) > crease_cosine) surface.normals[t][k] = smooth;
    }
  }
  return surface;
}

}  // namespace muslin::tools
