#include "src/tangles/solids.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "src/geometry/disjoint_sets.h"

namespace muslin::tangles {
namespace {

/// Maps each point of the open triangles to the first of its owner's points at the same place.
std::vector<int> welded(const TangleScene& scene, const std::vector<int>& solid_of) {
  std::vector<int> vertex(scene.points.size(), -1);
  std::vector<std::pair<std::tuple<int, double, double, double>, int>> places;
  for (int t = 0; t < std::ssize(scene.rigid); ++t) {
    for (const int i : scene.rigid[t].points) {
      if (solid_of[t] >= 0 || std::exchange(vertex[i], i) >= 0) continue;
      const Vector3& p = scene.points[i];
      places.emplace_back(std::tuple(scene.rigid[t].owner, p.x(), p.y(), p.z()), i);
    }
  }
  std::sort(places.begin(), places.end());
  for (std::size_t k = 1; k < places.size(); ++k) {
    if (places[k].first == places[k - 1].first) vertex[places[k].second] = vertex[places[k - 1].second];
  }
  return vertex;
}

/// Whether the ray from `p` along +x passes through a triangle. Both triangles at an edge do the same
/// arithmetic for it, so a ray that meets an edge or a corner exactly is still counted once.
bool ray_hits(const Vector3& p, const Corners& t) {
  bool inside = false;
  for (int side = 0; side < 3; ++side) {
    Vector3 low = t[side] - p, high = t[(side + 1) % 3] - p;
    if ((low.z() > 0) == (high.z() > 0)) continue;
    if (low.z() > 0) std::swap(low, high);
    if (low.y() * high.z() > high.y() * low.z()) inside = !inside;
  }
  const Vector3 normal = area_normal(t);
  return inside && normal.dot(t[0] - p) * normal.x() > 0;
}

}  // namespace

Solids::Solids(const TangleScene& scene, const Surface& rigid)
    : scene_(scene), rigid_(rigid), solid_of_(scene.rigid.size(), -1) {
  // As given first, which keeps apart shapes that share a corner; then welded, for meshes of loose faces.
  close_with({});
  close_with(welded(scene, solid_of_));
  for (int t = 0; t < std::ssize(scene.rigid); ++t) {
    if (solid_of_[t] >= 0) bounds_.extend(bounds_of(corners_of(scene, scene.rigid[t])));
  }
}

void Solids::close_with(const std::vector<int>& vertex_of_point) {
  std::vector<Triangle> faces = mesh_of(scene_, scene_.rigid, vertex_of_point).triangles;
  for (size_t t = 0; t < faces.size(); ++t) {
    if (solid_of_[t] >= 0) faces[t] = {};  // edges of length zero are skipped
  }
  DisjointSets parts(faces.size());
  std::vector<uint32_t> with_edges, on_boundary;
  for_each_edge(faces, [&](std::span<const HalfEdge> sides) {
    if (sides[0].from == sides[0].to) return;
    for (const HalfEdge& side : sides) parts.join(sides[0].triangle, with_edges.emplace_back(side.triangle));
    if (sides.size() % 2 != 0) on_boundary.push_back(sides[0].triangle);
  });
  std::vector<bool> open(faces.size());
  for (const uint32_t t : on_boundary) open[parts.find(t)] = true;
  for (const uint32_t t : with_edges) {
    if (!open[parts.find(t)]) solid_of_[t] = static_cast<int>(parts.find(t));
  }
}

bool Solids::on_surface(const Vector3& p, int solid) const {
  bool found = false;
  rigid_.bvh.for_each_in(grown(Bounds(p), rounding_at(p)), [&](int t) {
    if (solid_of_[t] != solid) return;
    found = found || closest_point(p, corners_of(scene_, scene_.rigid[t])).offset.norm() <= rounding_at(p);
  });
  return found;
}

std::vector<int> Solids::around(const Vector3& p) const {
  std::vector<int> solids;
  if (!bounds_.contains(p)) return solids;
  rigid_.bvh.for_each_in(Bounds(p, Vector3(bounds_.max().x(), p.y(), p.z())), [&](int t) {
    if (solid_of_[t] < 0 || !ray_hits(p, corners_of(scene_, scene_.rigid[t]))) return;
    if (std::erase(solids, solid_of_[t]) == 0) solids.push_back(solid_of_[t]);
  });
  std::erase_if(solids, [&](int solid) { return on_surface(p, solid); });
  return solids;
}

}  // namespace muslin::tangles
