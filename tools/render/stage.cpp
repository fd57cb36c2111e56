#include "tools/render/stage.h"

#include "src/geometry/disjoint_sets.h"
#include "tools/common/files.h"
#include "tools/render/colours.h"
#include "tools/render/shapes.h"
#include "tools/render/viewpoint.h"

namespace muslin::tools {
namespace {

/// Makes the triangles agree, and turns a garment that is wound inside out.
std::vector<bool> outward_flips(Mesh rest) {
  std::vector<bool> flips = find_miswound(rest);
  flip_triangles(rest, flips);
  const Bounds box = rest.bounds();
  double volume = 0;
  for (const Triangle& triangle : rest.triangles)
    volume += area_normal(rest.corners(triangle)).dot(rest.positions[triangle[0]] - box.center()) / 6;
  if (volume < -1e-4 * std::pow(box.sizes().norm(), 3)) flips.flip();
  return flips;
}

}  // namespace

Stage::Stage(const muslin_contents& contents) : contents_(contents) {
  DisjointSets seams(contents_.vertex_count);
  Bounds largest(Vector3::Zero());
  for (const muslin_cloth_entry& cloth : cloths_of(contents_)) {
    Mesh rest = mesh_of(*cloth.def);
    if (const Bounds box = rest.bounds(); box.sizes().norm() > largest.sizes().norm()) largest = box;
    flips_.push_back(outward_flips(std::move(rest)));
    for (size_t i = 0; i < size_t{2} * cloth.def->stitch_count; i += 2)
      seams.join(cloth.first_vertex + cloth.def->stitches[i],
                 cloth.first_vertex + cloth.def->stitches[i + 1]);
  }
  for (uint32_t vertex = 0; vertex < contents_.vertex_count; ++vertex) kin_.push_back(seams.find(vertex));
  for (size_t body = 0; body < contents_.body_count; ++body) {
    for (const muslin_shape_entry& shape : shapes_of(contents_.bodies[body])) {
      Surface surface = shape_surface(*shape.def, {}, largest);
      const Bounds box = surface.mesh.bounds();
      parts_.push_back({body, *shape.def, std::move(surface), box});
    }
  }
}

size_t Stage::triangle_count() const {
  size_t count = 0;
  for (const muslin_cloth_entry& cloth : cloths_of(contents_)) count += cloth.def->triangle_count;
  return count;
}

std::vector<Skin> Stage::cloths(const muslin_frame& frame, const Finish& finish,
                                std::span<const double> values) const {
  std::vector<Skin> sheets;
  std::vector<uint32_t> kin, own_numbers(frame.vertex_count);
  for (const muslin_cloth_entry& cloth : cloths_of(contents_)) {
    Skin& sheet = sheets.emplace_back(Skin{mesh_of(*cloth.def), {}, {}});
    sheet.mesh.positions.clear();
    for (const uint32_t vertex : vertices_of(cloth, frame)) {
      own_numbers[vertex] = static_cast<uint32_t>(sheet.mesh.positions.size());
      sheet.mesh.positions.push_back(load_vector(&frame.positions[size_t{3} * vertex]));
      if (!values.empty()) sheet.values.push_back(values[vertex]);
      kin.push_back(kin_[frame.parents[vertex]]);
    }
    size_t corner = 3 * cloth.first_triangle;
    for (Triangle& triangle : sheet.mesh.triangles) {
      for (uint32_t& vertex : triangle) vertex = own_numbers[frame.triangles[corner++]];
    }
    flip_triangles(sheet.mesh, flips_[sheets.size() - 1]);
  }
  Mesh solids;
  if (finish.subdivisions > 0) {
    for (const Surface& shape : shapes(frame, bounds_of(subject(frame)))) append_mesh(solids, shape.mesh);
  }
  return apply_finish(std::move(sheets), kin, solids, finish);
}

std::vector<Surface> Stage::shapes(const muslin_frame& frame, const Bounds& subject) const {
  std::vector<Surface> surfaces;
  for (const Part& part : parts_) {
    const Pose pose = from_library(frame.poses[part.body]);
    if (part.surface.is_backdrop) {
      surfaces.emplace_back(shape_surface(part.def, pose, subject)).colour = kBackdropColour;
      continue;
    }
    Surface& surface = surfaces.emplace_back(part.surface);
    surface.colour = kBodyColour;
    for (Vector3& position : surface.mesh.positions) position = pose.to_world(position);
    for (auto& corners : surface.normals) {
      for (Vector3& normal : corners) normal = pose.orientation * normal;
    }
  }
  return surfaces;
}

std::vector<Vector3> Stage::subject(const muslin_frame& frame) const {
  std::vector<Vector3> points;
  std::vector<bool> taken(frame.vertex_count);
  for (const size_t vertex : corners_of(frame)) {
    if (!taken[vertex]) points.push_back(load_vector(&frame.positions[3 * vertex]));
    taken[vertex] = true;
  }
  const Bounds cloth = bounds_of(points);
  if (!std::isnormal(cloth.sizes().norm()))
    throw std::runtime_error("the cloth has no size, so it cannot be drawn");

  // A hanger belongs in the frame; a table several times the cloth's size may run out of it.
  for (const Part& part : parts_) {
    const Pose pose = from_library(frame.poses[part.body]);
    const double reach =
        (pose.to_world(part.box.center()) - cloth.center()).norm() + part.box.sizes().norm() / 2;
    if (part.surface.is_backdrop || reach > 1.25 * cloth.sizes().norm()) continue;
    for (const Triangle& triangle : part.surface.mesh.triangles)
      points.push_back(pose.to_world(part.surface.mesh.positions[triangle[0]]));
  }
  return points;
}

}  // namespace muslin::tools
