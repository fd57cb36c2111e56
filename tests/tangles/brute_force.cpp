#include "tests/tangles/brute_force.h"

#include <algorithm>
#include <limits>
#include <set>

namespace muslin::test {
namespace {

using Triangles = std::vector<TangleScene::Triangle>;

double volume(const Vector3& a, const Vector3& b, const Vector3& c, const Vector3& d) {
  return (b - a).cross(c - a).dot(d - a);
}

bool pierces(const Vector3& p, const Vector3& q, const Vector3& a, const Vector3& b, const Vector3& c) {
  constexpr double kRounding = 1e-19;  // [m^3]; below it, points of one flat sheet would seem to cross
  const double at_p = volume(a, b, c, p), at_q = volume(a, b, c, q);
  if (std::min(at_p, at_q) > -kRounding || std::max(at_p, at_q) < kRounding) return false;
  const double turn = volume(p, q, a, b);
  return turn * volume(p, q, b, c) > 0 && turn * volume(p, q, c, a) > 0;
}

int piercings(const TangleScene& scene, const Triangles& with_edges, const Triangles& faces) {
  std::set<std::pair<int, int>> edges;
  for (const auto& t : with_edges) {
    for (int k = 0; k < 3; ++k) edges.insert(std::minmax(t.points[k], t.points[(k + 1) % 3]));
  }
  const std::vector<Vector3>& x = scene.points;
  int count = 0;
  for (const std::pair<int, int>& edge : edges) {
    const auto on_edge = [&](int i) {
      return scene.seam_key[i] == scene.seam_key[edge.first] ||
             scene.seam_key[i] == scene.seam_key[edge.second];
    };
    for (const auto& face : faces) {
      const auto [a, b, c] = face.points;
      count += std::ranges::none_of(face.points, on_edge) &&
               pierces(x[edge.first], x[edge.second], x[a], x[b], x[c]);
    }
  }
  return count;
}

}  // namespace

int cloth_piercings(const TangleScene& scene) { return piercings(scene, scene.cloth, scene.cloth); }

int rigid_piercings(const TangleScene& scene) {
  return piercings(scene, scene.cloth, scene.rigid) + piercings(scene, scene.rigid, scene.cloth);
}

double least_on_cloth(const TangleScene& scene, const std::function<double(const Vector3&)>& f) {
  constexpr int kSteps = 12;
  double least = std::numeric_limits<double>::infinity();
  for (const auto& t : scene.cloth) {
    const Vector3 &a = scene.points[t.points[0]], &b = scene.points[t.points[1]],
                  &c = scene.points[t.points[2]];
    for (int i = 0; i <= kSteps; ++i) {
      for (int j = 0; i + j <= kSteps; ++j)
        least = std::min(least, f(a + (i * (b - a) + j * (c - a)) / kSteps));
    }
  }
  return least;
}

double least_height_over(const TangleScene& scene, int upper, int lower) {
  double least = std::numeric_limits<double>::infinity();
  const auto measure = [&](int point, const TangleScene::Triangle& face, double sign) {
    const Vector3 &a = scene.points[face.points[0]], &b = scene.points[face.points[1]],
                  &c = scene.points[face.points[2]], &p = scene.points[point];
    if (!pierces(p - Vector3::UnitZ(), p + Vector3::UnitZ(), a, b, c)) return;
    least = std::min(least, sign * volume(a, b, c, p) / (b - a).cross(c - a).z());
  };
  for (const auto& top : scene.cloth) {
    for (const auto& bottom : scene.cloth) {
      for (int k = 0; k < 3 && top.owner == upper && bottom.owner == lower; ++k) {
        measure(top.points[k], bottom, 1);
        measure(bottom.points[k], top, -1);
      }
    }
  }
  return least;
}

}  // namespace muslin::test
