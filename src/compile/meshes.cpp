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

/// Slots from `first` on for a cloth's triangles, in the order in which a walk through space meets them.
std::vector<int> number_triangles(const RestShape& rest, const Numbering& numbering, size_t cloth,
                                  int first) {
  std::vector<std::pair<int, size_t>> order;
  order.reserve(rest.triangles.size());
  for (const RestTriangle& triangle : rest.triangles) {
    const auto place = [&](int k) { return numbering.place[numbering.node_of[cloth][triangle.vertices[k]]]; };
    order.emplace_back(std::min({place(0), place(1), place(2)}), order.size());
  }
  std::ranges::sort(order);
  std::vector<int> slots(order.size());
  for (const auto& [place, triangle] : order) slots[triangle] = first++;
  return slots;
}

void write_triangle(TriangleBlock& block, int lane, const RestTriangle& triangle,
                    const std::vector<int>& node_of, int fabric) {
  for (int k = 0; k < 3; ++k) block.node[k][lane] = node_of[triangle.vertices[k]];
  block.fabric[lane] = fabric;
  block.area[lane] = static_cast<float>(triangle.area * triangle.firmness);
  const Eigen::Vector2f first = triangle.gradient(1).cast<float>();
  const Eigen::Vector2f second = triangle.gradient(2).cast<float>();
  block.u_first[lane] = first.x();
  block.v_first[lane] = first.y();
  block.u_second[lane] = second.x();
  block.v_second[lane] = second.y();
}

std::vector<IndexRow> corners_of(const Rows<RingRow>& rings, std::vector<IndexRow> slots,
                                 const std::vector<TriangleBlock>& triangles) {
  for (int vertex = 0; vertex < (std::ssize(rings.start) - 1) * kBlock; ++vertex) {
    for (int row = rings.start[vertex / kBlock]; row < rings.start[vertex / kBlock + 1]; ++row) {
      int& slot = slots[row].index[vertex % kBlock];
      const auto is_corner = [&](int k) { return triangles[slot / kBlock].node[k][slot % kBlock] == vertex; };
      slot += (is_corner(1) ? 1 : is_corner(2) ? 2 : 0) * static_cast<int>(triangles.size()) * kBlock;
    }
  }
  return slots;
}

}  // namespace

RestMeshArrays::RestMeshArrays(const std::vector<Cloth>& cloths, bool is_coloured)
    : numbering(cloths, is_coloured),
      rings(cloths, numbering),
      hinges(cloths, numbering),
      fabric_of(numbering.vertex_count()),
      triangles(1),
      rest_position(numbering.vertex_count()),
      rest_normal(numbering.vertex_count()) {
  std::vector<int> triangle_fabrics, slots;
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
    triangle_slots.push_back(number_triangles(rest, numbering, cloth, static_cast<int>(slots.size())));
    slots.insert(slots.end(), triangle_slots.back().begin(), triangle_slots.back().end());
    triangles.resize(slots.size() / kBlock + 1);
    for (const RestTriangle& triangle : rest.triangles) {
      const int slot = slots[triangle_fabrics.size()];
      triangle_fabrics.push_back(first_fabric + triangle.panel);
      write_triangle(triangles[slot / kBlock], slot % kBlock, triangle, numbering.node_of[cloth],
                     triangle_fabrics.back());
    }
    first_fabric += static_cast<int>(cloths[cloth].fabrics.size());
  }
  ring_triangles = rings.spread(&IndexRow::index, slots, static_cast<int>(triangles.size()) * kBlock - 1);
  ring_corners = corners_of(rings.table, ring_triangles, triangles);
  ring_fabrics = rings.spread(&IndexRow::index, triangle_fabrics, 0);
}

void RestMeshArrays::pack(Packer& packer, Topology& topology) const {
  topology.vertex_count = numbering.vertex_count();
  topology.colour_count = static_cast<int>(numbering.colour_start.size()) - 1;
  topology.colour_start = packer.add(numbering.colour_start);
  topology.rings = packer.add(rings.table);
  topology.ring_fabrics = packer.add(ring_fabrics);
  topology.triangle_count = static_cast<int>(triangles.size()) * kBlock;
  topology.triangles = packer.add(triangles);
  topology.ring_corners = packer.add(ring_corners);
  topology.ring_triangles = packer.add(ring_triangles);
  topology.fabric_of = packer.add(fabric_of);
  topology.hinge_count = hinges.count();
  topology.hinges = packer.add(hinges.blocks);
  topology.vertex_hinges = packer.add(hinges.forces);
  topology.rest_position = packer.add(rest_position);
  topology.rest_normal = packer.add(rest_normal);
}

}  // namespace muslin
