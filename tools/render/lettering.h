// Text in pictures. The font has ASCII alone, and any other byte shows as a question mark.
#pragma once

#include <string>

#include "src/geometry/mesh.h"
#include "tools/common/image.h"

namespace muslin::tools {

/// The text's width in the font's pixels.
int label_width(const std::string& text);

/// Adds the text as rectangles around `middle`, in the XY plane. `dot` is the size of the font's pixels.
void add_label(Mesh& mesh, const std::string& text, const Vector3& middle, double dot);

/// Writes around the pixel (x, y).
void write_label(Image& image, const std::string& text, int x, int y, int dot);

}  // namespace muslin::tools
