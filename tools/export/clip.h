#pragma once

#include <functional>

#include "tools/common/files.h"
#include "tools/render/stage.h"

namespace muslin::tools {

/// What to export of a run.
struct Clip {
  const RunReader& recording;
  const Stage& stage;
  std::vector<double> times;  ///< At least one, increasing [s].
  double fps;
  Finish finish;
  bool has_bodies;
  /// Called with the number of frames that are done. It may throw, to stop the export.
  std::function<void(size_t)> progress;
};

/// For each body, all its shapes in its own frame, with normals. A plane becomes a square beneath the cloth.
std::vector<Skin> body_meshes(const Clip& clip);

}  // namespace muslin::tools
