// What explains a picture: its caption and its colours.
#pragma once

#include "tools/common/image.h"
#include "tools/render/look.h"

namespace muslin::tools {

/// At the top, and shortened from its start if it is too wide.
void write_caption(Image& image, std::string text);

/// At the bottom, if the look has a scale.
void draw_scale(Image& image, const Look& look);

}  // namespace muslin::tools
