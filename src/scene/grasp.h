// The geometry of a grasp: which vertices a gripper takes, and when they have left its pad.
#pragma once

#include "src/scene/scene.h"

namespace muslin {

/// Both need Cloth::motion to be up to date.
std::vector<ClothVertex> vertices_to_take(const Scene& scene, const Gripper& gripper);
/// Whether no triangle around the vertex can touch the pad. True if either of them is gone.
bool is_clear_of_pad(const Scene& scene, const Gripper& gripper, const ClothVertex& place);

}  // namespace muslin
