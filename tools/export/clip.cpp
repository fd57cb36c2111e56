#include "tools/export/clip.h"

#include "tools/render/shapes.h"

namespace muslin::tools {
namespace {

/// Splits vertices where the surface has an edge, and leaves out triangles with no area.
void append_surface(Skin& skin, const Surface& surface) {
  std::vector<std::vector<uint32_t>> copies(surface.mesh.positions.size());
  for (size_t t = 0; t < surface.mesh.triangles.size(); ++t) {
    Triangle triangle = surface.mesh.triangles[t];
    if (is_collapsed(surface.mesh.corners(triangle))) continue;
    for (size_t k = 0; k < 3; ++k) {
      std::vector<uint32_t>& known = copies[triangle[k]];
      const Vector3 normal = surface.normals[t][k];
      auto copy =
          std::ranges::find_if(known, [&](uint32_t v) { return (skin.normals[v] - normal).norm() < 1e-6; });
      if (copy == known.end()) {
        copy = known.insert(known.end(), static_cast<uint32_t>(skin.normals.size()));
        skin.mesh.positions.push_back(surface.mesh.positions[triangle[k]]);
        skin.normals.push_back(normal);
      }
      triangle[k] = *copy;
    }
    skin.mesh.triangles.push_back(triangle);
  }
}

}  // namespace

std::vector<Skin> body_meshes(const Clip& clip) {
  constexpr double kPlaneReach = 1;
  const std::span bodies = bodies_of(clip.stage.contents());
  std::vector<Skin> meshes(clip.has_bodies ? bodies.size() : 0);
  std::vector<Bounds> subjects(meshes.size());
  // Of the whole run, so that every clip of it has the same bodies.
  for (const size_t index : {size_t{0}, clip.recording.times().size() - 1}) {
    const FrameHandle frame = clip.recording.frame(index);
    const std::vector<Vector3> points = clip.stage.subject(*frame);
    for (size_t b = 0; b < meshes.size(); ++b) {
      const auto [origin, rotation] = from_library(frame->poses[b]);
      for (const Vector3& point : points) subjects[b].extend(rotate(rotation.conjugate(), point - origin));
    }
  }
  for (size_t b = 0; b < meshes.size(); ++b) {
    for (const muslin_shape_entry& shape : shapes_of(bodies[b]))
      append_surface(meshes[b], shape_surface(*shape.def, {}, subjects[b], kPlaneReach));
  }
  return meshes;
}

}  // namespace muslin::tools
