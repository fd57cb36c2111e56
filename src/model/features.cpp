#include "src/model/features.h"

#include <algorithm>
#include <limits>

namespace muslin {
namespace {

/// More makes searches rarer and their lists longer; from about 0.3 on, the lists take in a flat mesh's own
/// neighbours.
constexpr double kLeewayPerEdge = 0.1;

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

float leeway_of(const Cloth& cloth) { return static_cast<float>(kLeewayPerEdge * cloth.rest.typical_edge); }

}  // namespace

Features::Features(const std::vector<Cloth>& cloths, const std::vector<Body>& bodies,
                   const Numbering& numbering, const Vector3& origin) {
  const Surface padding = {0, 0, 0, 1};
  surfaces.assign(numbering.vertex_count(), padding);
  rest_position.resize(surfaces.size());
  rest_normal.resize(surfaces.size());
  float leeway = 0;
  for (int index = 0; index < std::ssize(cloths); ++index) {
    add_cloth(cloths[index], index, numbering.node_of[index]);
    leeway = std::max(leeway, leeway_of(cloths[index]));
  }
  for (int index = 0; index < std::ssize(bodies); ++index) {
    const Body& body = bodies[index];
    for (const Shape& shape : body.shapes) {
      add_shape(shape, index,
                {static_cast<float>(shape.radius), 0, static_cast<float>(body.friction), leeway},
                body.pose.to_local(origin));
    }
  }
  surfaces.resize(padded(surfaces.size()), padding);
}

void Features::add_cloth(const Cloth& cloth, int index, const std::vector<int>& node_of) {
  const RestShape& rest = cloth.rest;
  std::vector<Vector3> normals(rest.points.size(), Vector3::Zero());
  for (const RestTriangle& triangle : rest.triangles) {
    const auto [a, b, c] = triangle.vertices;
    sets[kClothTriangles].push_back({{node_of[a], node_of[b], node_of[c]}, 0});
    const Vector3 face = (rest.points[b] - rest.points[a]).cross(rest.points[c] - rest.points[a]);
    for (const int vertex : triangle.vertices)
      normals[vertex] += face * (face.dot(normals[vertex]) < 0 ? -1 : 1);
  }
  for (const auto& [a, b] : rest.edges)
    sets[kClothEdges].push_back({{node_of[a], node_of[b], node_of[b]}, 0});
  for (size_t vertex = 0; vertex < node_of.size(); ++vertex) {
    const int node = node_of[vertex];
    if (node == Numbering::kUnused) continue;
    sets[kClothPoints].push_back({{node, node, node}, 0});
    surfaces[node] = {0, static_cast<float>(cloth.fabric.thickness / 2),
                      static_cast<float>(cloth.fabric.friction), leeway_of(cloth)};
    rest_position[node] = record(rest.points[vertex] - rest.points[rest.edges[0][0]], index);
    rest_normal[node] = record(normals[vertex].normalized());
  }
}

void Features::add_shape(const Shape& shape, int body, const Surface& surface, const Vector3& near) {
  const int first = static_cast<int>(surfaces.size());
  const auto append = [&](FeatureSet set, const std::vector<Feature>& features) {
    for (Feature feature : features) {
      for (int& node : feature.node) node += first;
      sets[set].push_back(feature);
    }
  };
  append(kBodyPoints, shape.corners);
  append(kBodyEdges, shape.edges);
  append(kBodyTriangles, shape.faces);

  Vector3 shift = Vector3::Zero();
  if (shape.is_plane) {
    append(kPlanes, {{{0, 1, 2}, std::numeric_limits<float>::max()}});
    // Slide the plane's nodes to near the cloth, where their rounding tilts it least.
    for (const int k : {1, 2}) {
      const Vector3 along = shape.points[k] - shape.points[0];
      shift += along * along.dot(near - shape.points[0]);
    }
  }
  for (const Vector3& point : shape.points) {
    surfaces.push_back(surface);
    body_nodes.push_back({body, point + shift});
  }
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
  for (Search search : kSearches) {
    if (sets[search.targets].empty()) continue;
    search.first_query = model.query_count;
    model.query_count += model.trees[search.queries].count;
    model.searches[model.search_count++] = search;
  }
  return blocks;
}

}  // namespace muslin
