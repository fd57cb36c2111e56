// A cloth's mesh as the arrays of a definition again, to store it or to change its topology.
#pragma once

#include <memory>

#include "src/scene/rest_shape.h"

namespace muslin {

struct ClothMesh {
  ClothMesh() = default;
  explicit ClothMesh(const RestShape& rest);

  /// Throws if the arrays are wrong.
  [[nodiscard]] std::shared_ptr<const RestShape> rest_shape(size_t panel_count) const;

  muslin_rest_angles rest_angles = MUSLIN_REST_FLAT;
  std::vector<std::array<float, 3>> positions;
  std::vector<std::array<uint32_t, 3>> triangles;
  std::vector<std::array<float, 6>> pattern;  ///< Empty if it has none.
  std::vector<uint32_t> panels;
  std::vector<std::array<uint32_t, 2>> stitches;
  std::vector<uint32_t> parents;
};

}  // namespace muslin
