#include "src/tangles/faults.h"

namespace muslin::tangles {
namespace {

using Kind = Fault::Kind;

void add_sides_through(const SceneIndex& index, int t, int u, std::vector<Fault>& faults) {
  const TangleScene& scene = index.scene;
  const Face &own = scene.cloth[t], &other = scene.cloth[u];
  for (int side = 0; side < 3; ++side) {
    const Edge edge = side_of(own, side);
    if (!index.cloth.leads(t, side) || adjacent(scene, edge, other)) continue;
    const auto place = piercing(scene.points[edge[0]], scene.points[edge[1]], corners_of(scene, other));
    if (place && !ignored(scene, own.owner, other.owner)) {
      faults.push_back({Kind::kClothThroughCloth, t, side, u, {*place, own.owner, other.owner}});
    }
  }
}

void add_rigid_faults(const SceneIndex& index, int t, int r, std::vector<Fault>& faults) {
  const TangleScene& scene = index.scene;
  const Corners cloth = corners_of(scene, scene.cloth[t]), rigid = corners_of(scene, scene.rigid[r]);
  const int owner = scene.cloth[t].owner, body = scene.rigid[r].owner;
  const auto add = [&](Kind kind, int side, const Corners& edges, const Corners& face) {
    const auto place = piercing(edges[side], edges[(side + 1) % 3], face);
    if (place && !ignored(scene, owner, body)) faults.push_back({kind, t, side, r, {*place, owner, body}});
  };
  for (int side = 0; side < 3; ++side) {
    if (index.cloth.leads(t, side)) add(Kind::kClothThroughRigid, side, cloth, rigid);
    if (index.rigid.leads(r, side)) add(Kind::kRigidThroughCloth, side, rigid, cloth);
  }
}

}  // namespace

std::vector<int> points_of(const TangleScene& scene, const Fault& fault) {
  const Face& own = scene.cloth[fault.triangle];
  const auto [a, b] = side_of(own, fault.part);
  switch (fault.kind) {
    case Kind::kClothThroughCloth: {
      const std::array<int, 3>& face = scene.cloth[fault.other].points;
      return {a, b, face[0], face[1], face[2]};
    }
    case Kind::kClothThroughRigid:
      return {a, b};
    case Kind::kRigidThroughCloth:
    case Kind::kInRound:
      return {own.points.begin(), own.points.end()};
    default:
      return {a};
  }
}

bool adjacent(const TangleScene& scene, const Edge& edge, const Face& triangle) {
  const int a = scene.seam_key[edge[0]], b = scene.seam_key[edge[1]];
  for (const int point : triangle.points) {
    if (scene.seam_key[point] == a || scene.seam_key[point] == b) return true;
  }
  return false;
}

void add_cloth_faults(const SceneIndex& index, int t, int u, std::vector<Fault>& faults) {
  add_sides_through(index, t, u, faults);
  add_sides_through(index, u, t, faults);
}

void add_body_faults(const SceneIndex& index, int t, std::vector<Fault>& faults) {
  const TangleScene& scene = index.scene;
  const int owner = scene.cloth[t].owner;
  const Corners corners = corners_of(scene, scene.cloth[t]);
  const Bounds box = bounds_of(corners);
  index.rigid.bvh.for_each_in(box, [&](int r) { add_rigid_faults(index, t, r, faults); });
  for (int r = 0; r < std::ssize(scene.rounds); ++r) {
    const TangleScene::Round& round = scene.rounds[r];
    if (!round.bounds().intersects(box)) continue;
    const ClosestPoint nearest = closest_to_segment(round.a, round.b, corners);
    if (nearest.offset.norm() < round.radius - rounding_at(corners[0]) &&
        !ignored(scene, owner, round.owner)) {
      faults.push_back({Kind::kInRound, t, 0, r, {blend(corners, nearest.weights), owner, round.owner}});
    }
  }
}

void add_corner_faults(const SceneIndex& index, int t, int corner, std::vector<Fault>& faults) {
  const TangleScene& scene = index.scene;
  const int owner = scene.cloth[t].owner;
  const Vector3& p = scene.points[scene.cloth[t].points[corner]];
  const auto add = [&](Kind kind, int other, int body) {
    if (!ignored(scene, owner, body)) faults.push_back({kind, t, corner, other, {p, owner, body}});
  };
  for (int h = 0; h < std::ssize(scene.half_spaces); ++h) {
    const TangleScene::HalfSpace& half = scene.half_spaces[h];
    if (half.normal.dot(p - half.point) < -rounding_at(p)) add(Kind::kInHalfSpace, h, half.owner);
  }
  for (const int solid : index.solids.around(p)) add(Kind::kInSolid, solid, scene.rigid[solid].owner);
}

std::vector<Fault> find_faults(const SceneIndex& index) {
  const TangleScene& scene = index.scene;
  std::vector<Fault> faults;
  index.cloth.bvh.for_each_pair([&](int t, int u) { add_cloth_faults(index, t, u, faults); });
  std::vector<bool> seen(scene.points.size());
  for (int t = 0; t < std::ssize(scene.cloth); ++t) {
    add_body_faults(index, t, faults);
    for (int corner = 0; corner < 3; ++corner) {
      const int point = scene.cloth[t].points[corner];
      if (!seen[point]) add_corner_faults(index, t, corner, faults);
      seen[point] = true;
    }
  }
  return faults;
}

Crossings crossings_of(const std::vector<Fault>& faults) {
  Crossings crossings;
  for (const Fault& fault : faults)
    (fault.kind == Kind::kClothThroughCloth ? crossings.of_cloth : crossings.with_bodies)
        .push_back(fault.crossing);
  return crossings;
}

}  // namespace muslin::tangles

muslin::Crossings muslin::find_crossings(const TangleScene& scene) {
  return tangles::crossings_of(tangles::find_faults(tangles::SceneIndex(scene)));
}
