#include "src/compile/primitives.h"

#include <limits>
#include <span>

#include "kernels/data/tunables.h"
#include "src/compile/bvh_order.h"
#include "src/compile/owners.h"
#include "src/compile/records.h"

namespace muslin {
namespace {

/// Pairs with a body have to follow those without, and pairs of two bodies come last.
constexpr std::array<PairSearch, kMaxPairSearches> kSearches = {{
    {kClothPoints, kClothTriangles, kPointTriangle, 0},
    {kClothEdges, kClothEdges, kEdgeEdge, 0},
    {kClothEdges, kBodyEdges, kEdgeEdge, 0},
    {kClothTriangles, kBodyPoints, kPointTriangle, 0},
    {kClothPoints, kBodyTriangles, kPointTriangle, 0},
    {kClothPoints, kPlanes, kPointPlane, 0},
    {kFreePoints, kBodyTriangles, kPointTriangle, 0},
    {kFreePoints, kCores, kPointTriangle, 0},
    {kFreePoints, kPlanes, kPointPlane, 0},
    {kFreeEdges, kBodyEdges, kEdgeEdge, 0},
    {kFreeFaces, kBodyPoints, kPointTriangle, 0},
}};

constexpr std::array<PairSearch, 5> kPointSearches = {{
    {kClothPoints, kClothPoints, kPointTriangle, 0},
    {kClothPoints, kBodyPoints, kPointTriangle, 0},
    {kClothPoints, kBodyEdges, kPointTriangle, 0},
    {kClothPoints, kBodyTriangles, kPointTriangle, 0},
    {kClothPoints, kPlanes, kPointPlane, 0},
}};

/// No part of a shape counts as finer than this [m].
constexpr double kMinSpacing = 1e-4;

/// Counts the levels, and gives each the next of `box_count` blocks of boxes.
void plan_levels(WideBvh& bvh, int& box_count) {
  bvh.levels = 0;
  bvh.level_start[0] = box_count;
  for (int below = bvh.count; below > (bvh.levels == 0 ? 0 : 1);) {
    if (bvh.levels == kMaxBvhLevels) reject("the world has too many triangles: ", bvh.count);
    below = padded(below) / kBlock;
    box_count += below;
    bvh.level_start[++bvh.levels] = box_count;
  }
}

/// Whether a body with mass has a shape, and some other body has one too.
bool may_collide(const Scene& scene) {
  const auto has_shapes = [](const Body& body) { return !body.shapes.empty(); };
  return std::ranges::count_if(scene.bodies, has_shapes) > 1 &&
         std::ranges::any_of(scene.bodies,
                             [&](const Body& body) { return body.dynamics && has_shapes(body); });
}

/// See Topology::insets. Each point of a solid goes to where its faces meet once they have all moved inwards.
void add_insets(std::vector<Vec4<float>>& insets, const Shape& shape) {
  const double depth = std::min<double>(kBodyLayer, shape.depth / 4);
  std::vector<Eigen::Matrix3d> squares(depth > 0 ? shape.points.size() : 0, Eigen::Matrix3d::Zero());
  std::vector<Vector3> sums(squares.size(), Vector3::Zero());
  for (size_t face = 0; depth > 0 && face < shape.parts->faces.size(); ++face) {
    const auto [a, b, c] = shape.parts->faces[face].points;
    const Vector3 normal =
        (shape.points[b] - shape.points[a]).cross(shape.points[c] - shape.points[a]).normalized();
    for (const int point : {a, b, c}) {
      squares[point] += normal * normal.transpose();
      sums[point] += normal;
    }
  }
  for (size_t point = 0; point < squares.size(); ++point) {
    constexpr double kWithoutFace = 1e-9;  // keeps a point still along a direction that no face has
    const Vector3 outwards =
        (squares[point] + kWithoutFace * Eigen::Matrix3d::Identity()).inverse() * sums[point];
    insets.push_back({narrow(-depth * outwards), static_cast<float>(depth)});
  }
  insets.resize(insets.size() + shape.points.size() - squares.size());
}

/// The least radius of gyration of the shapes of a body with mass, as they were made [m].
double least_body_size(const Scene& scene) {
  constexpr double kMinSize = 1e-3;
  constexpr double kMaxSize = 1;
  double size = kMaxSize;
  for (const Body& body : scene.bodies) {
    Moments moments;
    for (const Shape& shape : body.shapes) moments += shape.parts->moments;
    if (body.dynamics && moments.volume > 0)
      size = std::min(size, std::sqrt(moments.inertia_per_mass().trace() / 2));
  }
  return std::max(size, kMinSize);
}

}  // namespace

double longest_typical_edge(const Scene& scene) {
  if (scene.cloths.empty()) return least_body_size(scene);
  double edge = 0;
  for (const Cloth& cloth : scene.cloths) edge = std::max(edge, cloth.rest->typical_edge);
  return edge;
}

PrimitiveArrays::PrimitiveArrays(const Scene& scene, const Numbering& numbering,
                                 const std::vector<Float3>& positions, bool has_point_contact)
    : is_point_contact(has_point_contact) {
  auto owner = static_cast<int>(scene.bodies.size());
  int first_node = numbering.vertex_count();
  const bool bodies_collide = !has_point_contact && may_collide(scene);
  std::vector<int> groups(scene.bodies.size());  // one for each large body, and one for all else
  int large_count = 0;
  for (const Body& body : scene.bodies) {
    groups.insert(groups.end(), body.shapes.size(), is_large(body) ? ++large_count : 0);
    for (const Shape& shape : body.shapes) {
      add_shape(shape, owner++, first_node, bodies_collide, body.dynamics.has_value());
      first_node += static_cast<int>(shape.points.size());
    }
  }
  for (size_t cloth = 0; cloth < scene.cloths.size(); ++cloth)
    add_cloth(*scene.cloths[cloth].rest, owner++, numbering.node_of[cloth]);
  groups.resize(owner);
  for (std::vector<Primitive>& set : sets) order_as_leaves(set, positions, groups);
}

Primitive& PrimitiveArrays::add(PrimitiveSet set, const std::array<int, 3>& nodes, int owner) {
  const int index = !sets[set].empty() && sets[set].back().owner == owner ? sets[set].back().index + 1 : 0;
  Primitive& primitive = sets[set].emplace_back();
  primitive.owner = owner;
  primitive.index = index;
  for (int k = 0; k < 3; ++k) primitive.node[k] = primitive.key[k] = nodes[k];
  return primitive;
}

void PrimitiveArrays::add_cloth(const RestShape& rest, int owner, const std::vector<int>& node_of) {
  std::vector<double> areas(node_of.size());
  for (const RestTriangle& triangle : rest.triangles) {
    for (const int vertex : triangle.vertices) areas[vertex] += triangle.area / 3;
  }
  const auto add_vertices = [&](PrimitiveSet set, const std::array<int, 3>& vertices) {
    Primitive& primitive =
        add(set, {node_of[vertices[0]], node_of[vertices[1]], node_of[vertices[2]]}, owner);
    for (int k = 0; k < 3; ++k) primitive.key[k] = node_of[rest.seam_key[vertices[k]]];
    primitive.fineness =
        static_cast<float>(std::sqrt(3 / (areas[vertices[0]] + areas[vertices[1]] + areas[vertices[2]])));
  };
  for (int vertex = 0; vertex < std::ssize(node_of); ++vertex) {
    if (node_of[vertex] != Numbering::kUnused) add_vertices(kClothPoints, {vertex, vertex, vertex});
  }
  if (is_point_contact) return;
  for (const auto& [a, b] : rest.edges) add_vertices(kClothEdges, {a, b, b});
  for (const RestTriangle& triangle : rest.triangles) add_vertices(kClothTriangles, triangle.vertices);
}

void PrimitiveArrays::add_shape(const Shape& shape, int owner, int first_node, bool bodies_collide,
                                bool has_mass) {
  const auto add_part = [&](PrimitiveSet set, const Shape::Part& part) -> Primitive& {
    const auto [a, b, c] = part.points;
    Primitive& primitive = add(set, {first_node + a, first_node + b, first_node + c}, owner);
    primitive.fineness = static_cast<float>(1 / std::max(part.spacing, kMinSpacing));
    return primitive;
  };
  for (const Shape::Part& corner : shape.parts->corners) add_part(kBodyPoints, corner);
  for (const Shape::Part& edge : shape.parts->edges) add_part(kBodyEdges, edge);
  for (const Shape::Part& face : shape.parts->faces)
    add_part(kBodyTriangles, face).depth = static_cast<float>(shape.depth);
  if (shape.type == MUSLIN_SHAPE_PLANE)
    add_part(kPlanes, {{0, 1, 2}}).depth = std::numeric_limits<float>::max();
  if (!bodies_collide) return;

  add_insets(insets, shape);
  if (shape.radius > 0) {
    const Shape::Part& core = shape.parts->edges.empty() ? shape.parts->corners[0] : shape.parts->edges[0];
    add_part(kCores, core);
    if (has_mass) add_part(kFreeFaces, core);
  }
  if (!has_mass) return;
  for (const Shape::Part& corner : shape.parts->corners) add_part(kFreePoints, corner);
  for (const Shape::Part& edge : shape.parts->edges) add_part(kFreeEdges, edge);
  for (const Shape::Part& face : shape.parts->faces)
    add_part(kFreeFaces, face).depth = static_cast<float>(shape.depth);
}

void PrimitiveArrays::pack(Packer& packer, Topology& topology) const {
  topology.box_count = topology.search_count = topology.query_count = topology.first_query_with_body =
      topology.first_body_query = 0;
  topology.insets = packer.add(insets);
  int primitive_count = 0;
  for (int set = 0; set < kPrimitiveSetCount; ++set) {
    WideBvh& bvh = topology.bvhs[set];
    bvh.primitives = packer.add(sets[set]);
    bvh.count = static_cast<int>(sets[set].size());
    bvh.first_reach = primitive_count;
    primitive_count += bvh.count;
    plan_levels(bvh, topology.box_count);
  }
  using Searches = std::span<const PairSearch>;
  for (PairSearch search : is_point_contact ? Searches(kPointSearches) : Searches(kSearches)) {
    if (sets[search.targets].empty() || sets[search.queries].empty()) continue;
    search.first_query = topology.query_count;
    topology.query_count += topology.bvhs[search.queries].count;
    if (search.targets < kBodyPoints) topology.first_query_with_body = topology.query_count;
    if (search.queries < kFreePoints) topology.first_body_query = topology.query_count;
    topology.searches[topology.search_count++] = search;
  }
}

}  // namespace muslin
