#pragma once

#include "src/io/play/frame.h"
#include "src/io/play/scene_world.h"

namespace muslin::io {

/// For Frame::contact_forces, from the world that the rest of the frame was just taken of.
std::vector<float> gather_contact_forces(const Scene& scene, const SceneWorld& world, const Frame& frame);

}  // namespace muslin::io
