#include "tools/render/keys.h"

#include "tools/render/colours.h"
#include "tools/render/lettering.h"
#include "tools/render/scales.h"

namespace muslin::tools {
namespace {

int font_dot(const Image& image) { return std::max((std::min(image.width, image.height) + 250) / 350, 1); }

}  // namespace

void write_caption(Image& image, std::string text) {
  const int dot = font_dot(image);
  while (text.size() > 3 && label_width(text) * dot > image.width) text.replace(0, 3, "..");
  write_label(image, text, image.width / 2, 10 * dot, dot);
}

void draw_scale(Image& image, const Look& look) {
  if (!has_scale(look.style)) return;
  const int dot = font_dot(image);
  const int length = std::min(160 * dot, 3 * image.width / 4), left = (image.width - length) / 2;
  for (int y = std::max(image.height - 19 * dot, 0); y < image.height - 14 * dot; ++y) {
    uint8_t* rgb = &image.rgb[3 * (static_cast<size_t>(y) * image.width + left)];
    for (int x = 0; x < length; ++x) to_srgb(ramp_colour((x + 0.5) / length), rgb + ptrdiff_t{3} * x);
  }
  const std::vector<std::string> ticks = scale_ticks(look.style, look.scale_top);
  const auto gaps = static_cast<int>(ticks.size()) - 1;
  for (int k = 0; k <= gaps; ++k)
    write_label(image, ticks[k], left + length * k / gaps, image.height - 7 * dot, dot);
}

}  // namespace muslin::tools
