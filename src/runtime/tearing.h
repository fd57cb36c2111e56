// Takes a scene and its lasting state through a tear.
#pragma once

#include "src/runtime/device_state.h"

namespace muslin {

/// Splits the cloths whose yarns are past breaking, and has the backend go on with its step. Returns whether
/// any has torn. If it throws, nothing has changed.
bool tear_cloths(Scene& scene, DeviceState& device);

}  // namespace muslin
