#pragma once

#include "tools/render/montage.h"
#include "tools/view/player.h"

namespace muslin::tools {

struct ViewerDef {
  MontageDef picture;  ///< How it starts. Its size does not count. Of the styles only the first does, and of
                       ///< the effort only the threads.
  bool is_paused = false;
  std::function<bool()> should_stop;
  std::function<void(const std::string&)> warn;  ///< Gets each warning that the panel shows.
};

/// Returns when the user closes the window.
void run_viewer(Window& window, Player& player, const ViewerDef& def);

}  // namespace muslin::tools
