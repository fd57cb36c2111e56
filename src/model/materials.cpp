#include "src/model/materials.h"

#include <numeric>

namespace muslin {
namespace {

struct VertexSums {
  double mass = 0;
  Vector2 membrane = Vector2::Zero();  ///< Along weft and warp [N/m].
  double bending = 0;                  ///< Bounds the hinges' stiffness from above [N/m].
};

/// With this stiffness, hinges on equilateral triangles bend as a plate of the fabric's stiffness does.
double stiffness_of(const RestHinge& hinge, const Fabric& fabric) {
  const double bending = (fabric.bending_along(hinge.warp_cosine_squared[0]) +
                          fabric.bending_along(hinge.warp_cosine_squared[1])) /
                         2;
  return bending * hinge.length * hinge.length / (hinge.areas[0] + hinge.areas[1]);
}

}  // namespace

Materials::Materials(const std::vector<Cloth>& cloths, const Numbering& numbering, const Hinges& hinges)
    : fabric_of(numbering.vertex_count()) {
  std::vector<VertexSums> sums(numbering.vertex_count());
  for (int cloth = 0; cloth < std::ssize(cloths); ++cloth) {
    const Fabric& fabric = cloths[cloth].fabric;
    moduli.push_back(record({fabric.weft, fabric.warp, fabric.coupling}, fabric.shear));
    rates.push_back(record({fabric.damping, 0, 0}));
    for (const RestTriangle& triangle : cloths[cloth].rest.triangles) {
      for (int k = 0; k < 3; ++k) {
        const int node = numbering.node_of[cloth][triangle.vertices[k]];
        const Vector2 g = triangle.gradient(k).cwiseAbs2();
        fabric_of[node] = cloth;
        sums[node].mass += fabric.density * triangle.area / 3;
        sums[node].membrane += triangle.area * Vector2(fabric.weft * g.x() + fabric.shear * g.y(),
                                                       fabric.warp * g.y() + fabric.shear * g.x());
      }
    }
  }
  for (const auto& [cloth, hinge] : hinges.sources) {
    const double stiffness = stiffness_of(*hinge, cloths[cloth].fabric);
    const double all = std::accumulate(hinge->leverage.begin(), hinge->leverage.end(), 0.0);
    for (int k = 0; k < 4; ++k) {
      sums[numbering.node_of[cloth][hinge->vertices[k]]].bending += stiffness * hinge->leverage[k] * all;
    }
    hinge_stiffness.push_back(static_cast<float>(stiffness));
    hinge_damping.push_back(static_cast<float>(cloths[cloth].fabric.damping));
  }
  hinge_stiffness.resize(padded(hinge_stiffness.size()));
  hinge_damping.resize(hinge_stiffness.size());

  for (const VertexSums& sum : sums) {
    const double mass = sum.mass > 0 ? sum.mass : 1;  // padding gets a system that can be solved
    vertices.push_back(record({mass, sum.membrane.maxCoeff() / mass, sum.bending / mass}));
  }
}

}  // namespace muslin
