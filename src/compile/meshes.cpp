#include "src/compile/meshes.h"

#include "src/compile/records.h"
#include "src/scene/tearing.h"

namespace muslin {
namespace {

/// Triangles may face either way, so each is turned to agree with those before it.
std::vector<Vector3> unoriented_normals(const RestShape& rest) {
  std::vector<Vector3> normals(rest.points.size(), Vector3::Zero());
  for (const RestTriangle& triangle : rest.triangles) {
    const auto [a, b, c] = triangle.vertices;
    const Vector3 face = (rest.points[b] - rest.points[a]).cross(rest.points[c] - rest.points[a]);
    for (const int vertex : triangle.vertices)
      normals[vertex] += face * (face.dot(normals[vertex]) < 0 ? -1 : 1);
  }
  return normals;
}

}  // namespace

RestMeshArrays::RestMeshArrays(const std::vector<Cloth>& cloths, bool is_coloured)
    : numbering(cloths, is_coloured),
      rings(cloths, numbering),
      hinges(cloths, numbering),
      fabric_of(numbering.vertex_count()),
      rest_position(numbering.vertex_count()),
      rest_normal(numbering.vertex_count()) {
  std::vector<int> triangle_fabrics;
  int first_fabric = 0;
  for (size_t cloth = 0; cloth < cloths.size(); ++cloth) {
    const RestShape& rest = *cloths[cloth].rest;
    const std::vector<Vector3> normals = unoriented_normals(rest);
    const std::vector<Vector3> parted = parted_rest_points(rest);
    numbering.for_each_node(cloth, [&](size_t vertex, int node) {
      fabric_of[node] = first_fabric;
      rest_position[node] = float3(parted[vertex] - rest.points[rest.edges[0][0]]);
      rest_normal[node] = float3(normals[vertex].normalized());
    });
    for (const RestTriangle& triangle : rest.triangles)
      triangle_fabrics.push_back(first_fabric + triangle.panel);
    first_fabric += static_cast<int>(cloths[cloth].fabrics.size());
  }
  ring_fabrics = rings.spread(&IndexRow::index, triangle_fabrics, 0);
}

void RestMeshArrays::pack(Packer& packer, Topology& topology) const {
  topology.vertex_count = numbering.vertex_count();
  topology.colour_count = static_cast<int>(numbering.colour_start.size()) - 1;
  topology.colour_start = packer.add(numbering.colour_start);
  topology.ring_row_count = static_cast<int>(rings.table.rows.size());
  topology.rings = packer.add(rings.table);
  topology.ring_fabrics = packer.add(ring_fabrics);
  topology.fabric_of = packer.add(fabric_of);
  topology.hinge_count = hinges.count();
  topology.hinges = packer.add(hinges.blocks);
  topology.vertex_hinges = packer.add(hinges.forces);
  topology.rest_position = packer.add(rest_position);
  topology.rest_normal = packer.add(rest_normal);
}

}  // namespace muslin
