#include "src/tangles/gaps.h"

#include <algorithm>

namespace muslin::tangles {
namespace {

class GapSearch {
 public:
  GapSearch(const Workspace& work, int point, double stride)
      : work_(work),
        scene_(work.scene),
        point_(point),
        p_(scene_.points[point]),
        stride_(stride),
        owner_(scene_.cloth[work.one_ring(point).front()].owner) {}

  std::vector<Gap> run() {
    Bounds box(p_);
    for (const int neighbour : work_.neighbours(point_)) box.extend(scene_.points[neighbour]);
    box = grown(box, work_.gap(point_) + stride_);
    meet_surface(work_.index.cloth, box, work_.gap(point_));
    const double to_body = work_.gap(point_) / 2;
    meet_surface(work_.index.rigid, box, to_body);
    for (const TangleScene::HalfSpace& half : scene_.half_spaces) {
      if (ignored(scene_, owner_, half.owner)) continue;
      gaps_.push_back({half.normal, to_body - half.normal.dot(p_ - half.point)});
    }
    for (const TangleScene::Round& round : scene_.rounds) {
      if (!round.bounds().intersects(box)) continue;
      if (ignored(scene_, owner_, round.owner)) continue;
      for (const int t : work_.one_ring(point_)) {
        const ClosestPoint nearest =
            closest_to_segment(round.a, round.b, corners_of(scene_, scene_.cloth[t]));
        add(nearest.offset, nearest.weights[corner_in(t)], round.radius + to_body);
      }
    }
    return std::move(gaps_);
  }

 private:
  [[nodiscard]] Eigen::Index corner_in(int t) const {
    return std::ranges::find(scene_.cloth[t].points, point_) - scene_.cloth[t].points.begin();
  }

  /// `offset` runs from the other primitive to ours, whose nearest point follows the point by `weight`.
  void add(const Vector3& offset, double weight, double wanted) {
    const double deficit = wanted - offset.norm();
    if (weight > 0 && deficit + weight * stride_ > 0)
      gaps_.push_back({weight * offset.normalized(), deficit});
  }

  void meet_surface(const Surface& surface, const Bounds& box, double wanted) {
    const bool is_cloth = &surface == &work_.index.cloth;
    std::vector<int> vertices;
    surface.bvh.for_each_in(box, [&](int u) {
      const Face& other = surface.triangles[u];
      if (ignored(scene_, owner_, other.owner)) return;
      if (!is_cloth || !adjacent(scene_, {point_, point_}, other))
        add(-closest_point(p_, corners_of(scene_, other)).offset, 1, wanted);
      for (int side = 0; side < 3; ++side) {
        if (surface.leads(u, side)) meet_edge(side_of(other, side), is_cloth, wanted);
        if (box.contains(scene_.points[other.points[side]])) vertices.push_back(other.points[side]);
      }
    });
    make_set(vertices);
    for (const int vertex : vertices) meet_vertex(vertex, is_cloth, wanted);
  }

  void meet_edge(const Edge& edge, bool is_cloth, double wanted) {
    const Vector3 &c = scene_.points[edge[0]], &d = scene_.points[edge[1]];
    const Bounds box = grown(Bounds(c).extend(d), wanted + stride_);
    for (const int end : work_.neighbours(point_)) {
      const Vector3& q = scene_.points[end];
      if (is_cloth && adjacent(scene_, edge, {{point_, end, end}, owner_})) continue;
      if (!box.intersects(Bounds(p_).extend(q))) continue;
      const Vector2 along = closest_fractions(p_, q, c, d);
      add(p_ + along[0] * (q - p_) - c - along[1] * (d - c), 1 - along[0], wanted);
    }
  }

  void meet_vertex(int vertex, bool is_cloth, double wanted) {
    const Vector3& q = scene_.points[vertex];
    for (const int t : work_.one_ring(point_)) {
      if (is_cloth && adjacent(scene_, {vertex, vertex}, scene_.cloth[t])) continue;
      const auto [weights, offset] = closest_point(q, corners_of(scene_, scene_.cloth[t]));
      add(offset, weights[corner_in(t)], wanted);
    }
  }

  const Workspace& work_;
  const TangleScene& scene_;
  int point_;
  Vector3 p_;
  double stride_;
  int owner_;
  std::vector<Gap> gaps_;
};

}  // namespace

std::vector<Gap> gaps_at(const Workspace& work, int point, double stride) {
  return GapSearch(work, point, stride).run();
}

}  // namespace muslin::tangles
