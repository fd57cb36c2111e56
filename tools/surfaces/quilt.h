#pragma once

#include <string_view>

#include "tools/surfaces/skin.h"

namespace muslin::tools {

/// No surface is made with more triangles than this.
inline constexpr double kMaxTriangles = 6e6;

/// Padding to both sides of a sheet. Lengths are in metres.
struct Quilt {
  enum class Stitching { kNone, kSquares, kDiamonds, kChannels };

  double thickness = 0.02;  ///< Where it is thickest.
  Stitching stitching = Stitching::kNone;
  double spacing = 0.1;  ///< Between lines of stitches, one of which passes through the pattern's origin.

  bool operator==(const Quilt&) const = default;

  [[nodiscard]] double thickness_at(Vector3 uv) const;
};

/// Indexed by Quilt::Stitching.
inline constexpr std::array<std::string_view, 4> kStitchingNames{"none", "squares", "diamonds", "channels"};

/// The closed surface that lies half of the quilt's thickness from the sheet, with normals. Its pattern and
/// values are those of the nearest point of the sheet. Throws InputError if the quilt is too thin for its
/// size, or has stitches on a sheet without a pattern.
Skin pad(const Skin& sheet, const Quilt& quilt);

}  // namespace muslin::tools
