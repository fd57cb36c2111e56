// Whether an exchange suits a world. Each of these throws if it does not.
#pragma once

#include "kernels/data/call.h"
#include "src/runtime/instance.h"

namespace muslin {

void check_room(size_t bodies, size_t vertices, const Exchange& exchange);
/// For an exchange with rows of `capacity` grippers.
void check_gripper_orders(const Instance& instance, int capacity);
/// For one with resets. `model` is null unless the world is of a batch.
void check_resets(const Instance* model, const Exchange& exchange);

}  // namespace muslin
