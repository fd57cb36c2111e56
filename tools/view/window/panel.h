#pragma once

#include "tools/view/window.h"

namespace muslin::tools {

/// Fills Dear ImGui's current window with the controls. Its buttons add to `events`.
void lay_out_panel(Controls& controls, const Readout& readout, std::vector<InputEvent>& events);

}  // namespace muslin::tools
