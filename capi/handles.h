// What the world handle points to, and the defaults that several entry points share.
#pragma once

#include "capi/boundary.h"
#include "src/world.h"

struct muslin_world : muslin::World {
  using World::World;
};

namespace muslin::capi {

inline constexpr muslin_pose kIdentityPose = {{0, 0, 0}, {1, 0, 0, 0}};

}  // namespace muslin::capi
