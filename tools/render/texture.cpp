#include "tools/render/texture.h"

#include <stb_image.h>

#include <memory>

#include "src/support/diagnostics.h"
#include "tools/render/colours.h"

namespace muslin::tools {
namespace {

constexpr int kLargestTexture = 16384;
const Vector3 kUndyed{0.80, 0.79, 0.74};

/// The fraction of an interval around `place` that stripes cover. They begin at whole numbers.
double stripe_cover(double place, double stripe_width, double interval) {
  const auto covered_up_to = [&](double x) {
    return std::floor(x) * stripe_width + std::min(x - std::floor(x), stripe_width);
  };
  return (covered_up_to(place + interval / 2) - covered_up_to(place - interval / 2)) / interval;
}

/// The image repeats. Neither x nor y may be negative.
Vector3 texel(const Image& image, int x, int y) {
  return from_srgb(&image.rgb[3 * (static_cast<size_t>(y % image.height) * image.width + x % image.width)]);
}

Image halved(const Image& image) {
  Image half{(image.width + 1) / 2, (image.height + 1) / 2, {}};
  half.rgb.resize(size_t{3} * half.width * half.height);
  for (int y = 0; y < image.height; y += 2) {
    for (int x = 0; x < image.width; x += 2) {
      const Vector3 sum =
          texel(image, x, y) + texel(image, x + 1, y) + texel(image, x, y + 1) + texel(image, x + 1, y + 1);
      to_srgb(sum / 4, &half.rgb[3 * (static_cast<size_t>(y / 2) * half.width + x / 2)]);
    }
  }
  return half;
}

}  // namespace

Texture::Texture(const std::filesystem::path& file, double size) : size_(size) {
  Image& image = levels_.emplace_back();
  int channels = 0;
  if (stbi_info(file.c_str(), &image.width, &image.height, &channels) == 1 &&
      std::max(image.width, image.height) > kLargestTexture) {
    throw InputError(file.string(), ": a texture may have ", kLargestTexture, " pixels on a side at most");
  }
  const std::unique_ptr<uint8_t, decltype(&stbi_image_free)> pixels(
      stbi_load(file.c_str(), &image.width, &image.height, &channels, 3), stbi_image_free);
  if (!pixels || image.width < 1 || image.height < 1)
    throw InputError(file.string(), ": cannot be read as a PNG or JPEG image");
  image.rgb.assign(pixels.get(), pixels.get() + size_t{3} * image.width * image.height);
  while (levels_.back().rgb.size() > 3) levels_.push_back(halved(levels_.back()));
}

Vector3 Texture::sample(size_t level, const Vector3& uv) const {
  const Image& image = levels_[std::min(level, levels_.size() - 1)];
  const auto pixels = [](double repeats, int count) {
    return (repeats - std::floor(repeats) + 1) * count - 0.5;
  };
  const double x = pixels(uv.x() / size_, image.width);
  const double y = pixels(-uv.y() / size_ * levels_[0].width / levels_[0].height, image.height);
  const auto left = static_cast<int>(x), top = static_cast<int>(y);
  return mix(mix(texel(image, left, top), texel(image, left + 1, top), x - left),
             mix(texel(image, left, top + 1), texel(image, left + 1, top + 1), x - left), y - top);
}

Vector3 Texture::colour(const Vector3& uv, double blur, const Vector3& dye) const {
  if (!std::isfinite(uv.x() + uv.y() + blur)) return dye;
  if (!levels_.empty()) {
    const double level = std::max(std::log2(blur / size_ * levels_[0].width), 0.0);
    const auto finer = static_cast<size_t>(level);
    return mix(sample(finer, uv), sample(finer + 1, uv), level - std::floor(level));
  }
  const auto stripes = [&](double place, double width) {
    return stripe_cover(place / size_ + width / 2, width, blur / size_);
  };
  if (weave_ == Weave::kStripes) return mix(dye, kUndyed, stripes(uv.y(), 0.35));
  // Broad dark bands, with a light thread between each two.
  const Vector3 ground = dye * (1.12 - 0.2 * (stripes(uv.x(), 0.4) + stripes(uv.y(), 0.4)));
  return mix(ground, kUndyed, 0.35 * (stripes(uv.x() + size_ / 2, 0.05) + stripes(uv.y() + size_ / 2, 0.05)));
}

}  // namespace muslin::tools
