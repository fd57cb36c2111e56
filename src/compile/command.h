// The Command that a schedule and an environment amount to.
#pragma once

#include "kernels/data/command.h"
#include "src/compile/schedule.h"

namespace muslin {

/// For kernels whose coordinates start at `origin`, and whose clock at `epoch`. It keeps the flags that
/// follow from the anchors, the grippers and the given wind.
void plan_command(Command& command, const Schedule& schedule, const Scene& scene, const Vector3& origin,
                  double epoch);

}  // namespace muslin
