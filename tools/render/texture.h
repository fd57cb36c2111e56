#pragma once

#include <filesystem>
#include <vector>

#include "src/geometry/algebra.h"
#include "tools/common/image.h"

namespace muslin::tools {

/// The usual width of a weave's repeat [m].
inline constexpr double kWeaveSize = 0.05;

/// A colour texture over the cutting pattern. It repeats in both directions.
class Texture {
 public:
  enum class Weave { kCheck, kStripes };

  /// `size` is the width of one repeat [m].
  Texture(Weave weave, double size) : weave_(weave), size_(size) {}

  /// From a PNG or JPEG file, whose top lies towards +v. Throws InputError.
  Texture(const std::filesystem::path& file, double size);

  /// The mean over a square of side `blur` [m]. An image takes no notice of the cloth's `dye`.
  [[nodiscard]] Vector3 colour(const Vector3& uv, double blur, const Vector3& dye) const;

 private:
  [[nodiscard]] Vector3 sample(size_t level, const Vector3& uv) const;

  Weave weave_ = Weave::kCheck;
  double size_;
  std::vector<Image> levels_;  ///< The image, and then ever smaller copies.
};

}  // namespace muslin::tools
