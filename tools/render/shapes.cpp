#include "tools/render/shapes.h"

#include <numbers>

#include "src/geometry/topology.h"

namespace muslin::tools {
namespace {

using std::numbers::pi;

void add_quad(Mesh& mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  mesh.triangles.push_back({a, b, c});
  mesh.triangles.push_back({a, c, d});
}

/// A circle on a surface of revolution.
struct Ring {
  Vector3 center;
  double radius;
  double polar;  ///< The normal's angle from the axis's backward direction [rad].
};

/// Joins each ring to the next, with `around` vertices on each.
Surface revolve(const Vector3& axis, std::span<const Ring> rings, uint32_t around) {
  const Basis axes = Basis::around(axis);
  Surface surface;
  std::vector<Vector3> normals;
  for (uint32_t ring = 0; ring < rings.size(); ++ring) {
    const auto& [center, radius, polar] = rings[ring];
    for (uint32_t k = 0; k < around; ++k) {
      const double angle = 2 * pi * k / around;
      const Vector3 outwards = axes.to_world({std::cos(angle), std::sin(angle), 0});
      normals.emplace_back(outwards * std::sin(polar) - axes.w * std::cos(polar));
      surface.mesh.positions.emplace_back(center + outwards * radius);
      const uint32_t here = ring * around + k, next = ring * around + (k + 1) % around;
      if (ring > 0) add_quad(surface.mesh, here - around, next - around, next, here);
    }
  }
  for (const auto& [i, j, k] : surface.mesh.triangles)
    surface.normals.push_back({normals[i], normals[j], normals[k]});
  return surface;
}

/// The equator comes twice, once at each end.
Surface capsule(const Vector3& a, const Vector3& b, double radius, double subject_size) {
  // Enough for an outline that is true to about a pixel.
  const double wanted = std::ceil(24 * std::sqrt(radius / subject_size));
  const auto quarter = static_cast<uint32_t>(std::clamp(wanted, 2.0, 24.0) + 1);
  std::vector<Ring> rings;
  for (uint32_t ring = 0; ring < 2 * quarter + 2; ++ring) {
    const bool upper = ring > quarter;
    const double polar = pi / 2 / quarter * (upper ? ring - 1 : ring);
    rings.push_back({(upper ? b : a) - direction_of(b - a) * (radius * std::cos(polar)),
                     radius * std::sin(polar), polar});
  }
  return revolve(b - a, rings, 4 * quarter);
}

/// Each sharp edge comes twice, with the normal of either side.
Surface cylinder(const Vector3& a, const Vector3& b, double radius) {
  const std::vector<Ring> rings{{a, 0, 0},           {a, radius, 0},  {a, radius, pi / 2},
                                {b, radius, pi / 2}, {b, radius, pi}, {b, 0, pi}};
  return revolve(b - a, rings, 96);
}

Surface triangle_mesh(const muslin_shape_def& shape, const Pose& pose) {
  constexpr double kCreaseCosine = 0.9;  // a table keeps its edges, and a mannequin looks round
  Mesh mesh = from_arrays({shape.vertices, size_t{3} * shape.vertex_count},
                          {shape.triangles, size_t{3} * shape.triangle_count});
  for (Vector3& position : mesh.positions) position = pose.to_world(position);
  flip_triangles(mesh, find_miswound(mesh));
  return smooth_surface(mesh, vertex_normals(mesh), kCreaseCosine);
}

Surface box(const muslin_shape_def& shape, const Pose& pose) {
  const Pose local{load_vector(shape.center),
                   unit_quaternion(shape.orientation).value_or(Quaternion::Identity())};
  Mesh mesh;
  const Bounds block(load_vector(shape.size) / -2, load_vector(shape.size) / 2);
  for (int corner = 0; corner < 8; ++corner)
    mesh.positions.push_back(
        pose.to_world(local.to_world(block.corner(static_cast<Bounds::CornerType>(corner)))));
  constexpr std::array<std::array<uint32_t, 4>, 6> kFaces{
      {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}};
  for (const auto& [a, b, c, d] : kFaces) add_quad(mesh, a, b, c, d);
  return faceted_surface(std::move(mesh));
}

Surface plane(const Vector3& point, const Vector3& normal, const Bounds& subject, double plane_reach) {
  const Basis axes = Basis::around(normal);
  const Vector3 foot = subject.center() - axes.w * (subject.center() - point).dot(axes.w);
  const double reach = plane_reach * subject.sizes().norm();
  Mesh mesh;
  for (const Vector3& corner : {Vector3{-1, -1, 0}, Vector3{1, -1, 0}, Vector3{1, 1, 0}, Vector3{-1, 1, 0}}) {
    mesh.positions.emplace_back(foot + axes.to_world(corner * reach));
  }
  add_quad(mesh, 0, 1, 2, 3);
  Surface surface = faceted_surface(std::move(mesh));
  surface.is_backdrop = true;
  return surface;
}

}  // namespace

Surface shape_surface(const muslin_shape_def& shape, const Pose& pose, const Bounds& subject,
                      double plane_reach) {
  const Vector3 center = pose.to_world(load_vector(shape.center));
  const double subject_size = subject.sizes().norm();
  switch (shape.type) {
    case MUSLIN_SHAPE_SPHERE:
      return capsule(center, center, shape.radius, subject_size);
    case MUSLIN_SHAPE_CAPSULE:
      return capsule(pose.to_world(load_vector(shape.a)), pose.to_world(load_vector(shape.b)), shape.radius,
                     subject_size);
    case MUSLIN_SHAPE_CYLINDER:
      return cylinder(pose.to_world(load_vector(shape.a)), pose.to_world(load_vector(shape.b)), shape.radius);
    case MUSLIN_SHAPE_MESH:
      return triangle_mesh(shape, pose);
    case MUSLIN_SHAPE_BOX:
      return box(shape, pose);
    default:
      return plane(center, pose.orientation * load_vector(shape.normal), subject, plane_reach);
  }
}

}  // namespace muslin::tools
