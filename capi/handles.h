// What the world handle points to, and what several entry points share.
#pragma once

#include "capi/boundary.h"
#include "src/runtime/stepper.h"

struct muslin_world {
  muslin::Stepper* stepper;
  size_t index;
  std::unique_ptr<muslin::Stepper> own;  ///< Null for a world of a batch.
};

namespace muslin::capi {

/// The world, once the steps that are enqueued are done.
inline World& settled(const muslin_world* handle) {
  required(handle, "world").stepper->wait();
  return handle->stepper->world(handle->index);
}

/// Gives a call the settled worlds to change, and publishes them when it ends.
class Change {
 public:
  Change(Stepper& stepper, WorldRange range) : stepper_(stepper), range_(range) { stepper.wait_for_change(); }
  explicit Change(muslin_world* handle)
      : Change(*required(handle, "world").stepper, {required(handle, "world").index, 1}) {}
  Change(const Change&) = delete;
  Change& operator=(const Change&) = delete;
  ~Change() { stepper_.publish(range_); }

  [[nodiscard]] World& world() const { return stepper_.world(range_.first); }
  Editor* operator->() const { return &world().editor; }

 private:
  Stepper& stepper_;
  WorldRange range_;
};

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
