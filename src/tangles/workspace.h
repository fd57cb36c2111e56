// A scene that is being untangled: where its points began, how they connect, and how far they may go.
#pragma once

#include <span>
#include <vector>

#include "src/tangles/faults.h"

namespace muslin::tangles {

class Workspace {
 public:
  /// `indexed` must be the index of `moving`. Both must outlive the workspace.
  Workspace(TangleScene& moving, SceneIndex& indexed);

  /// The triangles, of cloth or rigid, that have a point as a corner.
  [[nodiscard]] std::span<const int> one_ring(int point) const { return one_rings_[point]; }
  /// The points that share a cloth edge with a point.
  [[nodiscard]] std::span<const int> neighbours(int point) const { return neighbours_[point]; }
  [[nodiscard]] const Vector3& origin(int point) const { return origins_[point]; }
  /// The mean length that a point's edges had at first.
  [[nodiscard]] double edge_length(int point) const { return edge_lengths_[point]; }
  /// How far a point may end up from its origin.
  [[nodiscard]] double reach(int point) const { return 2 * edge_lengths_[point]; }
  /// The gap to leave between a point and other cloth; half of it is left to a body.
  [[nodiscard]] double gap(int point) const;

  /// Brings the BVH up to date with cloth triangles that have moved.
  void refit(std::span<const int> triangles);

  TangleScene& scene;
  SceneIndex& index;

 private:
  std::vector<Vector3> origins_;
  std::vector<std::vector<int>> one_rings_, neighbours_;
  std::vector<double> edge_lengths_;
};

/// Sorts a list and drops its repeats.
void make_set(std::vector<int>& list);

}  // namespace muslin::tangles
