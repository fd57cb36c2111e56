#pragma once

#include "tools/common/files.h"
#include "tools/common/image.h"

namespace muslin::tools {

/// A three-quarter view from the front (-Y), framed on the cloth and the shapes near it.
Image draw_picture(const muslin_contents& contents, const muslin_frame& frame);

}  // namespace muslin::tools
