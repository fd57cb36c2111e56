// Fills the outline of a flat piece of cloth with nearly equilateral triangles.
#pragma once

#include "src/garments/plane.h"

namespace muslin::garments {

struct Panel {
  Polyline points;                  ///< The outline's points in their order, then the inner ones.
  std::vector<Triangle> triangles;  ///< Anticlockwise.
};

/// `outline` is a simple anticlockwise polygon whose edges are about `cell` long. They are kept, so two
/// panels whose outlines were divided alike can be sewn. Away from the outline the mesh is a regular
/// lattice with one family of edges along the warp (y), where hanging cloth folds.
Panel fill_panel(const Polyline& outline, double cell);

}  // namespace muslin::garments
