#include "src/tangles/workspace.h"

#include <algorithm>

namespace muslin::tangles {

void make_set(std::vector<int>& list) {
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

Workspace::Workspace(TangleScene& moving, SceneIndex& indexed)
    : scene(moving),
      index(indexed),
      origins_(moving.points),
      one_rings_(origins_.size()),
      neighbours_(origins_.size()),
      edge_lengths_(origins_.size()) {
  for (int t = 0; t < std::ssize(scene.rigid); ++t) {
    for (const int point : scene.rigid[t].points) one_rings_[point].push_back(t);
  }
  for (int t = 0; t < std::ssize(scene.cloth); ++t) {
    for (int side = 0; side < 3; ++side) {
      const auto [a, b] = side_of(scene.cloth[t], side);
      one_rings_[a].push_back(t);
      if (!index.cloth.leads(t, side)) continue;
      neighbours_[a].push_back(b);
      neighbours_[b].push_back(a);
    }
  }
  for (std::size_t i = 0; i < origins_.size(); ++i) {
    for (const int j : neighbours_[i]) {
      edge_lengths_[i] += (origins_[i] - origins_[j]).norm() / static_cast<double>(neighbours_[i].size());
    }
  }
}

double Workspace::gap(int point) const {
  // Cloth of no thickness still needs a gap, and a mesh finer than its thickness must not repel itself.
  return std::clamp(scene.thickness[point], 1e-3 * edge_lengths_[point], 0.4 * edge_lengths_[point]);
}

void Workspace::refit(std::span<const int> triangles) {
  for (const int t : triangles) index.cloth.bvh.update(t, bounds_of(corners_of(scene, scene.cloth[t])));
}

}  // namespace muslin::tangles
