#pragma once

#include "tools/run/frame.h"
#include "tools/run/scene_world.h"

namespace muslin::tools {

/// For Frame::contact_forces, from the world that the rest of the frame was just taken of.
std::vector<float> gather_contact_forces(const Scene& scene, const SceneWorld& world, const Frame& frame);

}  // namespace muslin::tools
