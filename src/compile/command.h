// The Command that a schedule and an environment amount to.
#pragma once

#include "kernels/data/command.h"
#include "src/compile/schedule.h"

namespace muslin {

/// For kernels whose coordinates start at `origin`, and whose clock at `epoch`. It keeps the flags that
/// follow from the anchors, the grippers and the given wind.
void plan_command(Command& command, const Schedule& schedule, const Scene& scene, const Vector3& origin,
                  double epoch);

/// Whether the host gives a gripper's body mass by what it holds: see held_cloth.h.
bool is_weighed(const muslin_world_def& settings, const Scene& scene, const Gripper& gripper);

}  // namespace muslin
