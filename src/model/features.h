// What contact sees of cloths and bodies: nodes with surfaces, sets of features, and who looks for whom.
#pragma once

#include <array>

#include "src/model/numbering.h"
#include "src/scene.h"

namespace muslin {

struct Features {
  /// The nodes that follow the vertices are the points of all shapes, in order.
  Features(const Scene& scene, const Numbering& numbering);

  /// Leaves of the cloths only their vertices, in marbles of this radius [m], or of the default for 0.
  void keep_marbles(const Scene& scene, const Numbering& numbering, double radius);

  /// Sets the model's searches, and all of its trees but their features. Returns the number of BoxBlocks.
  int plan_searches(Model& model) const;

  std::array<std::vector<Feature>, kFeatureSetCount> sets;
  std::vector<Surface> surfaces;  ///< For each node.
  std::vector<int> owner_of;      ///< For each vertex.
  std::vector<Float4> rest_position, rest_normal;
  std::vector<uint8_t> ignored;  ///< Empty if nothing is.

 private:
  void add_cloth(const Cloth& cloth, int owner, const std::vector<int>& node_of);
  void add_shape(const Shape& shape, int owner, double friction, double cloth_edge);
  Feature& add_feature(FeatureSet set, const std::array<int, 3>& nodes, int owner);
};

}  // namespace muslin
