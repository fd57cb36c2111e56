#pragma once

#include <optional>

#include "src/geometry/mesh.h"

namespace muslin {

/// Lengths in the mesh over lengths in its texture coordinates, along the sides of the triangles.
struct TextureScale {
  double median = 0;
  double low = 0;        ///< The 5th percentile, over the median.
  double high = 0;       ///< The 95th.
  size_t collapsed = 0;  ///< Triangles with no area in the texture.

  /// Whether the texture has the shapes of the mesh's panels, at whatever size.
  [[nodiscard]] bool is_even() const;
};

/// Nothing if the mesh has no texture coordinates, or they have no extent.
std::optional<TextureScale> measure_texture_scale(const Mesh& mesh);

/// Tells a cutting pattern from a texture atlas. Returns the unit [m] in which the texture coordinates have
/// the lengths of the mesh, whose positions are in metres: a usual unit, or `file_unit`.
std::optional<double> recognise_pattern(const Mesh& mesh, double file_unit);

}  // namespace muslin
