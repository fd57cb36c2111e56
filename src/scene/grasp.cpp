#include "src/scene/grasp.h"

#include <algorithm>
#include <queue>

namespace muslin {
namespace {

/// Distances from a growing set of vertices, along a cloth's edges and stitches.
class MaterialDistance {
 public:
  explicit MaterialDistance(const RestShape& rest)
      : ways_(rest.points.size()), distance_(rest.points.size(), std::numeric_limits<double>::infinity()) {
    for (const RestTriangle& triangle : rest.triangles) {
      for (int k = 0; k < 3; ++k) {
        const int next = (k + 1) % 3;
        join(triangle.vertices[k], triangle.vertices[next], (triangle.flat[k] - triangle.flat[next]).norm());
      }
    }
    for (const auto& [a, b] : rest.stitches) join(a, b, 0);
  }

  [[nodiscard]] double to(int vertex) const { return distance_[vertex]; }

  /// Distances of `reach` and more stay infinite.
  void add_source(int source, double reach) {
    std::priority_queue<Way, std::vector<Way>, std::greater<>> front;
    front.emplace(0, source);
    while (!front.empty()) {
      const auto [distance, vertex] = front.top();
      front.pop();
      if (distance >= std::min(reach, distance_[vertex])) continue;
      distance_[vertex] = distance;
      for (const auto& [length, next] : ways_[vertex]) front.emplace(distance + length, next);
    }
  }

 private:
  using Way = std::pair<double, int>;

  void join(int a, int b, double length) {
    ways_[a].emplace_back(length, b);
    ways_[b].emplace_back(length, a);
  }

  std::vector<std::vector<Way>> ways_;
  std::vector<double> distance_;
};

}  // namespace

std::vector<ClothVertex> vertices_to_take(const Scene& scene, const Gripper& gripper) {
  const Vector3 tool = scene.tool_point(gripper);
  std::vector<ClothVertex> taken;
  for (const Cloth& cloth : scene.cloths) {
    std::vector<std::pair<double, int>> near;
    for (int vertex = 0; vertex < std::ssize(cloth.motion); ++vertex) {
      const double distance = (cloth.motion[vertex].position - tool).norm();
      if (distance <= gripper.def.radius && cloth.material[vertex].mass > 0 && !cloth.is_pinned(vertex))
        near.emplace_back(distance, vertex);
    }
    std::sort(near.begin(), near.end());
    std::optional<MaterialDistance> from_taken;
    if (gripper.def.spacing > 0 && !near.empty()) from_taken.emplace(*cloth.rest);
    for (const auto& [distance, vertex] : near) {
      if (from_taken && from_taken->to(vertex) < gripper.def.spacing) continue;
      if (from_taken) from_taken->add_source(vertex, gripper.def.spacing);
      taken.push_back({cloth.id, static_cast<uint32_t>(vertex)});
    }
  }
  return taken;
}

bool is_clear_of_pad(const Scene& scene, const Gripper& gripper, const ClothVertex& place) {
  constexpr double kEdgesOfRoom = 2;
  const auto cloth = std::find_if(scene.cloths.begin(), scene.cloths.end(),
                                  [&](const Cloth& one) { return one.id == place.cloth; });
  if (cloth == scene.cloths.end()) return true;
  const double room = kEdgesOfRoom * cloth->rest->typical_edge + cloth->material[place.vertex].thickness;
  for (const Body& body : scene.bodies) {
    const Vector3 local = body.pose.to_local(cloth->motion[place.vertex].position);
    for (const Shape& shape : body.shapes) {
      if (gripper.def.pad != body.id && gripper.def.pad != shape.id) continue;
      if (shape.bounds().exteriorDistance(local) < room + shape.margin) return false;
    }
  }
  return true;
}

}  // namespace muslin
