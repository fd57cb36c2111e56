// What contact sees of cloths and bodies: nodes with surfaces, sets of features, and who looks for whom.
#pragma once

#include <array>

#include "src/body.h"
#include "src/model/numbering.h"

namespace muslin {

struct Features {
  /// `origin` is where the kernels' coordinates start.
  Features(const std::vector<Cloth>& cloths, const std::vector<Body>& bodies, const Numbering& numbering,
           const Vector3& origin);

  /// Sets the model's searches, and all of its trees but their features. Returns the number of BoxBlocks.
  int plan_searches(Model& model) const;

  std::array<std::vector<Feature>, kFeatureSetCount> sets;
  std::vector<Surface> surfaces;  ///< For each node.
  std::vector<Pin> body_nodes;    ///< For the nodes that follow the vertices, without the padding.
  std::vector<Float4> rest_position, rest_normal;

 private:
  void add_cloth(const Cloth& cloth, int index, const std::vector<int>& node_of);
  void add_shape(const Shape& shape, int body, const Surface& surface, const Vector3& near);
};

}  // namespace muslin
