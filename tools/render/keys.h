// A picture's caption and colour scale.
#pragma once

#include "tools/common/image.h"
#include "tools/render/look.h"

namespace muslin::tools {

/// Writes the text at the top, shortened from its start if it is too wide.
void write_caption(Image& image, std::string text);

/// Draws the colour scale at the bottom, if the look has one.
void draw_scale(Image& image, const Look& look);

}  // namespace muslin::tools
