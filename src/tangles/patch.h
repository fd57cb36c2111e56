// Tangles, and the patch of cloth that may move to undo one.
#pragma once

#include <vector>

#include "src/tangles/workspace.h"

namespace muslin::tangles {

/// Sorts faults that have points in common into tangles, and returns each tangle's points in order.
std::vector<std::vector<int>> group_into_tangles(const Workspace& work, const std::vector<Fault>& faults);

class Patch {
 public:
  /// Frees the movable points of a tangle and a few rings round them, but for those that are `held`.
  Patch(Workspace& workspace, const std::vector<int>& tangle, const std::vector<bool>& held);

  /// The free points, in order.
  [[nodiscard]] const std::vector<int>& points() const { return points_; }
  /// The triangles that have a free point, in order.
  [[nodiscard]] const std::vector<int>& triangles() const { return triangles_; }
  /// A point's place in `points()`, or -1 if it is not free.
  [[nodiscard]] int slot(int point) const;

  /// The faults that free points take part in.
  [[nodiscard]] std::vector<Fault> faults() const;

  [[nodiscard]] std::vector<Vector3> positions() const;
  void move_to(const std::vector<Vector3>& positions);

  Workspace& work;

 private:
  std::vector<int> points_, triangles_;
  int first_point_ = 0;
  std::vector<int> slots_;  ///< By point, from `first_point_` to the last free one.
};

/// The crossings and touches of some cloth triangles, given in order, with anything in the scene.
std::vector<Fault> faults_of(const Workspace& work, std::span<const int> triangles,
                             std::span<const int> points);

}  // namespace muslin::tangles
