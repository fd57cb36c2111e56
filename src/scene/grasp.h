// The geometry of a grasp: which vertices a gripper takes.
#pragma once

#include "src/scene/scene.h"

namespace muslin {

/// Needs Cloth::motion to be up to date.
std::vector<ClothVertex> vertices_to_take(const Scene& scene, const Gripper& gripper);
/// The warning for a gripper that has taken none.
std::string closed_on_nothing(const Scene& scene, const Gripper& gripper, double time);

}  // namespace muslin
