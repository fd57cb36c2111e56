// The part of a layout that changes from step to step with the hands: grippers and bodies with mass.
#pragma once

#include "src/device_memory.h"
#include "src/model/numbering.h"
#include "src/scene.h"

namespace muslin {

/// Every call must get a scene with the same cloths, bodies, shapes and grippers as the first.
class Holders {
 public:
  Holders(DeviceMemory& memory, const Scene& scene, Job& job);

  /// Says which gripper holds each vertex, and which pads spare it.
  void write_grasps(const Scene& scene, const Numbering& numbering);
  /// Also sets the command's fields on grippers, so call it after the others are set.
  void start_step(const Scene& scene, const Vector3& origin);

  void read_bodies(std::vector<Body>& bodies, const Vector3& origin) const;
  [[nodiscard]] std::vector<Grip> read_grips() const;

 private:
  DeviceMemory& memory_;
  Job& job_;
  std::vector<uint32_t> spared_;
  bool spared_changed_ = false;
};

}  // namespace muslin
