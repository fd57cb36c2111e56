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

std::string closed_on_nothing(const Scene& scene, const Gripper& gripper, double time) {
  return text("at ", time, " s near ", place_text(scene.tool_point(gripper)), ", gripper ", gripper.id,
              " closed on nothing");
}

}  // namespace muslin
