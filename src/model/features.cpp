#include "src/model/features.h"

#include <algorithm>
#include <limits>
#include <span>

#include "src/tearing.h"

namespace muslin {
namespace {

/// More leeway makes searches rarer and their lists longer. Where it can, it stays so small that the lists
/// leave out a flat mesh's own neighbours, which are a triangle's height apart.
constexpr double kLeewayPerEdge = 0.14;
constexpr double kLeastLeewayPerEdge = 0.07;
constexpr double kHeightPerEdge = 0.68;

/// The stiffnesses allow for how many pairs of each kind share a vertex where two surfaces meet, so that
/// together they stay soft beside its inertia and one pass a substep resolves them. Pairs with bodies have
/// to come last.
constexpr std::array<Search, kMaxSearches> kSearches = {{
    {kClothPoints, kClothTriangles, PairKind::kPointTriangle, 0, 1.0F / 32},
    {kClothEdges, kClothEdges, PairKind::kEdgeEdge, 0, 1.0F / 96},
    {kClothEdges, kBodyEdges, PairKind::kEdgeEdge, 0, 1.0F / 16},
    {kClothTriangles, kBodyPoints, PairKind::kPointTriangle, 0, 1.0F / 16},
    {kClothPoints, kBodyTriangles, PairKind::kPointTriangle, 0, 1.0F / 4},
    {kClothPoints, kPlanes, PairKind::kPointPlane, 0, 1.0F / 4},
}};

/// A cheap push stops a vertex within one substep. To a body with mass, that counts as this stiff.
constexpr float kPushStiffness = 3.0F / 19;
constexpr std::array<Search, 5> kCheapSearches = {{
    {kClothPoints, kClothPoints, PairKind::kPointTriangle, 0, kPushStiffness},
    {kClothPoints, kBodyPoints, PairKind::kPointTriangle, 0, kPushStiffness},
    {kClothPoints, kBodyEdges, PairKind::kPointTriangle, 0, kPushStiffness},
    {kClothPoints, kBodyTriangles, PairKind::kPointTriangle, 0, kPushStiffness},
    {kClothPoints, kPlanes, PairKind::kPointPlane, 0, kPushStiffness},
}};
/// Such marbles nearly touch, and none fits through a square of others.
constexpr double kMarbleRadiusPerEdge = 0.45;

/// The least share of its stiffness that a part of a fine, smooth mesh keeps.
constexpr double kLeastShare = 1.0 / 256;

}  // namespace

Features::Features(const Scene& scene, const Numbering& numbering) {
  const Surface padding = {0, 0, 0, 1};
  surfaces.assign(numbering.vertex_count(), padding);
  owner_of.resize(surfaces.size());
  rest_position.resize(surfaces.size());
  rest_normal.resize(surfaces.size());
  const std::vector<Owner> owners = scene.owners();
  const size_t first_cloth = owners.size() - scene.cloths.size();
  double cloth_edge = 0;
  for (size_t index = 0; index < scene.cloths.size(); ++index) {
    add_cloth(scene.cloths[index], static_cast<int>(first_cloth + index), numbering.node_of[index]);
    cloth_edge = std::max(cloth_edge, scene.cloths[index].rest->typical_edge);
  }
  auto owner = static_cast<int>(scene.bodies.size());
  for (const Body& body : scene.bodies) {
    for (const Shape& shape : body.shapes)
      add_shape(shape, owner++, shape.friction.value_or(body.friction), cloth_edge);
  }
  surfaces.resize(padded(surfaces.size()), padding);

  if (scene.ignored.empty()) return;
  for (const Owner& cloth : owners) {
    for (const Owner& other : owners) ignored.push_back(scene.ignores(cloth, other) ? 1 : 0);
  }
}

Feature& Features::add_feature(FeatureSet set, const std::array<int, 3>& nodes, int owner) {
  const int index = !sets[set].empty() && sets[set].back().owner == owner ? sets[set].back().index + 1 : 0;
  Feature& feature = sets[set].emplace_back();
  feature.owner = owner;
  feature.index = index;
  feature.share = 1;
  for (int k = 0; k < 3; ++k) {
    const Surface& surface = surfaces[nodes[k]];
    feature.node[k] = feature.key[k] = nodes[k];
    feature.reach = std::max(feature.reach, surface.radius + surface.half_thickness);
  }
  return feature;
}

void Features::add_cloth(const Cloth& cloth, int owner, const std::vector<int>& node_of) {
  const RestShape& rest = *cloth.rest;
  const auto add = [&](FeatureSet set, const std::array<int, 3>& vertices) {
    Feature& feature =
        add_feature(set, {node_of[vertices[0]], node_of[vertices[1]], node_of[vertices[2]]}, owner);
    for (int k = 0; k < 3; ++k) feature.key[k] = node_of[rest.seam_key[vertices[k]]];
  };
  double thickness = 0;
  for (const Fabric& fabric : cloth.fabrics) thickness = std::max(thickness, fabric.thickness);
  const double room = (kHeightPerEdge * rest.typical_edge - thickness) / 2;
  const auto leeway = static_cast<float>(
      std::clamp(room, kLeastLeewayPerEdge * rest.typical_edge, kLeewayPerEdge * rest.typical_edge));
  std::vector<Vector3> normals(rest.points.size(), Vector3::Zero());
  for (const RestTriangle& triangle : rest.triangles) {
    const auto [a, b, c] = triangle.vertices;
    const Vector3 face = (rest.points[b] - rest.points[a]).cross(rest.points[c] - rest.points[a]);
    for (const int vertex : triangle.vertices)
      normals[vertex] += face * (face.dot(normals[vertex]) < 0 ? -1 : 1);
  }
  const std::vector<Vector3> parted = parted_rest_points(rest);
  for (int vertex = 0; vertex < std::ssize(node_of); ++vertex) {
    const int node = node_of[vertex];
    if (node == Numbering::kUnused) continue;
    const VertexMaterial& material = cloth.material[vertex];
    surfaces[node] = {0, static_cast<float>(material.thickness / 2), static_cast<float>(material.friction),
                      leeway};
    owner_of[node] = owner;
    rest_position[node] = record(parted[vertex] - rest.points[rest.edges[0][0]], owner);
    rest_normal[node] = record(normals[vertex].normalized());
    add(kClothPoints, {vertex, vertex, vertex});
  }
  for (const auto& [a, b] : rest.edges) add(kClothEdges, {a, b, b});
  for (const RestTriangle& triangle : rest.triangles) add(kClothTriangles, triangle.vertices);
}

void Features::add_shape(const Shape& shape, int owner, double friction, double cloth_edge) {
  const int first = static_cast<int>(surfaces.size());
  surfaces.resize(first + shape.points.size(),
                  {static_cast<float>(shape.radius + shape.margin), 0, static_cast<float>(friction),
                   static_cast<float>(kLeewayPerEdge * cloth_edge)});
  const auto add = [&](FeatureSet set, const Shape::Part& part) -> Feature& {
    return add_feature(set, {first + part.points[0], first + part.points[1], first + part.points[2]}, owner);
  };
  // Where many parts lie under one cloth triangle they share its load, unless one stands out.
  const auto share = [&](const Shape::Part& part, int dimensions) {
    return static_cast<float>(
        std::clamp(std::pow(part.spacing / cloth_edge, dimensions) + part.sharpness, kLeastShare, 1.0));
  };
  for (const Shape::Part& corner : shape.parts->corners) add(kBodyPoints, corner).share = share(corner, 2);
  for (const Shape::Part& edge : shape.parts->edges) add(kBodyEdges, edge).share = share(edge, 1);
  for (const Shape::Part& face : shape.parts->faces)
    add(kBodyTriangles, face).depth = static_cast<float>(shape.depth);
  if (shape.type == MUSLIN_SHAPE_PLANE) add(kPlanes, {{0, 1, 2}}).depth = std::numeric_limits<float>::max();
}

void Features::keep_marbles(const Scene& scene, const Numbering& numbering, double radius) {
  for (size_t cloth = 0; cloth < scene.cloths.size(); ++cloth) {
    const double own = radius > 0 ? radius : kMarbleRadiusPerEdge * scene.cloths[cloth].rest->typical_edge;
    numbering.for_each_node(cloth, [&](size_t, int node) { rest_normal[node].w = static_cast<float>(own); });
  }
  for (Feature& point : sets[kClothPoints]) point.reach = std::max(point.reach, rest_normal[point.node[0]].w);
  sets[kClothEdges].clear();
  sets[kClothTriangles].clear();
}

int Features::plan_searches(Model& model) const {
  int blocks = 0;
  for (int set = 0; set < kFeatureSetCount; ++set) {
    Tree& tree = model.trees[set];
    tree.count = static_cast<int>(sets[set].size());
    tree.levels = 0;
    tree.level_start[0] = blocks;
    for (int below = tree.count; below > (tree.levels == 0 ? 0 : 1);) {
      if (tree.levels == kMaxTreeLevels) reject("the world has too many triangles: ", tree.count);
      below = padded(below) / kBlock;
      blocks += below;
      tree.level_start[++tree.levels] = blocks;
    }
  }
  model.search_count = model.query_count = 0;
  using Searches = std::span<const Search>;
  for (Search search : model.cheap_contact ? Searches(kCheapSearches) : Searches(kSearches)) {
    if (sets[search.targets].empty()) continue;
    search.first_query = model.query_count;
    model.query_count += model.trees[search.queries].count;
    model.searches[model.search_count++] = search;
  }
  return blocks;
}

}  // namespace muslin
