#include "src/tangles/patch.h"

#include <algorithm>
#include <map>

#include "src/geometry/disjoint_sets.h"
#include "src/tangles/escapes.h"

namespace muslin::tangles {

constexpr int kRings = 2;

std::vector<std::vector<int>> group_into_tangles(const Workspace& work, const std::vector<Fault>& faults) {
  DisjointSets groups(work.scene.points.size());
  std::vector<bool> tangled(work.scene.points.size());
  for (const Fault& fault : faults) {
    std::vector<int> points = points_of(work.scene, fault);
    for (const Push& push : escape_pushes(work, fault)) points.push_back(push.point);
    for (const int point : points) {
      groups.join(points[0], point);
      tangled[point] = true;
    }
  }
  for (int point = 0; point < std::ssize(tangled); ++point) {
    for (const int neighbour : work.neighbours(point)) {
      if (tangled[point] && tangled[neighbour]) groups.join(point, neighbour);
    }
  }
  std::map<int, std::vector<int>> by_first;
  for (int point = 0; point < std::ssize(tangled); ++point) {
    if (tangled[point]) by_first[groups.find(point)].push_back(point);
  }
  std::vector<std::vector<int>> tangles;
  for (auto& [first, points] : by_first) tangles.push_back(std::move(points));
  return tangles;
}

std::vector<Fault> faults_of(const Workspace& work, std::span<const int> triangles,
                             std::span<const int> points) {
  const TangleScene& scene = work.scene;
  std::vector<Fault> faults;
  for (const int t : triangles) {
    work.index.cloth.bvh.for_each_in(bounds_of(corners_of(scene, scene.cloth[t])), [&](int u) {
      if (u > t || !std::ranges::binary_search(triangles, u)) add_cloth_faults(work.index, t, u, faults);
    });
    add_body_faults(work.index, t, faults);
  }
  for (const int point : points) {
    const int t = work.one_ring(point).front();
    const std::array<int, 3>& corners = scene.cloth[t].points;
    const int corner = static_cast<int>(std::ranges::find(corners, point) - corners.begin());
    add_corner_faults(work.index, t, corner, faults);
    add_touch_fault(work.index, t, corner, faults);
  }
  return faults;
}

Patch::Patch(Workspace& workspace, const std::vector<int>& tangle, const std::vector<bool>& held)
    : work(workspace), points_(tangle) {
  for (int ring = 0; ring < kRings; ++ring) {
    for (const int point : std::vector(points_)) {
      points_.insert(points_.end(), work.neighbours(point).begin(), work.neighbours(point).end());
    }
    make_set(points_);
  }
  std::erase_if(points_, [&](int point) { return held[point] || !work.scene.movable[point]; });
  if (points_.empty()) return;
  first_point_ = points_.front();
  slots_.assign(points_.back() - first_point_ + 1, -1);
  for (int k = 0; k < std::ssize(points_); ++k) {
    slots_[points_[k] - first_point_] = k;
    triangles_.insert(triangles_.end(), work.one_ring(points_[k]).begin(), work.one_ring(points_[k]).end());
  }
  make_set(triangles_);
}

int Patch::slot(int point) const {
  return point >= first_point_ && point - first_point_ < std::ssize(slots_) ? slots_[point - first_point_]
                                                                            : -1;
}

std::vector<Fault> Patch::faults() const {
  std::vector<Fault> faults = faults_of(work, triangles_, points_);
  std::erase_if(faults, [&](const Fault& fault) {
    return std::ranges::none_of(points_of(work.scene, fault), [&](int point) { return slot(point) >= 0; });
  });
  return faults;
}

std::vector<Vector3> Patch::positions() const {
  std::vector<Vector3> positions;
  for (const int point : points_) positions.push_back(work.scene.points[point]);
  return positions;
}

void Patch::move_to(const std::vector<Vector3>& positions) {
  for (std::size_t k = 0; k < points_.size(); ++k) work.scene.points[points_[k]] = positions[k];
  work.refit(triangles_);
}

}  // namespace muslin::tangles
