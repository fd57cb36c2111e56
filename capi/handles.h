// What the world handle points to, and what several entry points share.
#pragma once

#include "capi/boundary.h"
#include "src/world.h"

struct muslin_world : muslin::World {
  using World::World;
};

namespace muslin::capi {

inline constexpr muslin_pose kIdentityPose = {{0, 0, 0}, {1, 0, 0, 0}};

inline std::span<const uint32_t> vertex_list(const uint32_t* vertices, uint32_t count) {
  if (count > 0) required(vertices, "vertices");
  return {vertices, count};
}

inline void require_capacity(uint32_t capacity, size_t vertices) {
  if (capacity < vertices)
    reject("vertex_capacity is ", capacity, ", but the cloth has ", vertices, " vertices");
}

}  // namespace muslin::capi
