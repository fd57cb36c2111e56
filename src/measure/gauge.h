// A cloth to measure: its mesh, its rest lengths and its present positions.
#pragma once

#include <optional>
#include <vector>

#include "src/measure/folds.h"
#include "src/measure/shell.h"
#include "src/scene/rest_shape.h"

namespace muslin::measure {

class Gauge {
 public:
  Gauge(const RestShape& rest, const Pose& pose);

  /// Throws if the count or a coordinate is wrong.
  void set_positions(const float* positions, uint32_t vertex_count);
  void set_torso(const muslin_torso_def& def) { torso_ = Torso(cloth_, def); }

  /// Holds this cloth and nothing else.
  [[nodiscard]] const TangleScene& cloth() const { return cloth_; }
  [[nodiscard]] const Shell& shell() const { return shell_; }

  [[nodiscard]] muslin_extent extent() const;
  [[nodiscard]] muslin_stretch stretch() const;
  /// Throws if no torso has been set.
  [[nodiscard]] muslin_folds folds() const;

 private:
  TangleScene cloth_;
  Shell shell_;
  std::vector<tangles::Edge> edges_;  ///< Each from its lower vertex, in increasing order.
  std::vector<int> edge_of_side_;     ///< Three for each triangle.
  std::vector<double> rest_lengths_;  ///< Where the pattern gives an edge several, their mean [m].
  std::optional<Torso> torso_;
};

}  // namespace muslin::measure
