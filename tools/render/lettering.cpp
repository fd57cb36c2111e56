#include "tools/render/lettering.h"

#include <stb_easy_font.h>

#include "tools/render/raster.h"

namespace muslin::tools {
namespace {

std::string in_font(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return text;
}

}  // namespace

int label_width(const std::string& text) { return stb_easy_font_width(in_font(text).data()); }

void add_label(Mesh& mesh, const std::string& text, const Vector3& middle, double dot) {
  struct FontVertex {
    float x, y, z;
    uint32_t colour;
  };
  constexpr size_t kMaxVerticesInALetter = 64;
  constexpr float kTop = -4;
  std::vector<FontVertex> vertices(kMaxVerticesInALetter * text.size());
  const float left = std::round(-0.5F * static_cast<float>(label_width(text)));
  const int quads = stb_easy_font_print(left, kTop, in_font(text).data(), nullptr, vertices.data(),
                                        static_cast<int>(vertices.size() * sizeof(FontVertex)));
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  for (int i = 0; i < 4 * quads; ++i)
    mesh.positions.emplace_back(middle + Vector3{vertices[i].x, -vertices[i].y, 0} * dot);
  for (uint32_t a = first; a < mesh.positions.size(); a += 4) {
    mesh.triangles.push_back({a, a + 1, a + 2});
    mesh.triangles.push_back({a, a + 2, a + 3});
  }
}

void write_label(Image& image, const std::string& text, int x, int y, int dot) {
  constexpr uint8_t kGrey = 72;
  const Camera page{Basis(), {0.5 * image.width, -0.5 * image.height, 0}, 1, image.width, image.height};
  Mesh letters;
  add_label(letters, text, {1.0 * x, -1.0 * y, 0}, dot);
  rasterise(page, letters, [&](size_t pixel, size_t /*triangle*/, float /*nearness*/) {
    std::fill_n(&image.rgb[3 * pixel], 3, kGrey);
  });
}

}  // namespace muslin::tools
