#include "tools/render/raster.h"

namespace muslin::tools {

std::vector<Vector3> clip_and_project(const Camera& camera, const Corners& corners) {
  std::vector<Vector3> outline;
  for (size_t k = 0; k < 3; ++k) {
    Vector3 kept = corners[k], lost = corners[(k + 1) % 3];
    const bool keeps_first = camera.overshoot(kept) <= 0;
    if (keeps_first) outline.push_back(camera.project(kept));
    if (keeps_first == (camera.overshoot(lost) <= 0)) continue;
    if (!keeps_first) std::swap(kept, lost);  // so that both triangles of an edge cut it at the same point
    const double fraction = camera.overshoot(kept) / (camera.overshoot(kept) - camera.overshoot(lost));
    outline.push_back(camera.project(kept + (lost - kept) * fraction));
  }
  return outline;
}

}  // namespace muslin::tools
