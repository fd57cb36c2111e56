#pragma once

#include <vector>

#include "src/io/play/scene_world.h"

namespace muslin::io {

/// Closes, thins out, softens and opens a scene's grippers on time. Scene and world must outlive it.
class GripperScript {
 public:
  GripperScript(const Scene& scene, const SceneWorld& world)
      : scene_(scene), world_(world), done_(scene.grippers.size()) {}

  /// Does what is due by `now` and not yet done, gripper by gripper.
  void catch_up(double now, Warnings& warnings);

  /// How many events each gripper has performed.
  [[nodiscard]] const std::vector<uint32_t>& done() const { return done_; }
  void restore(const std::vector<uint32_t>& done) { done_ = done; }

 private:
  void perform(size_t gripper, const GripperEvent& event, Warnings& warnings);
  void keep(size_t gripper, const Subset& subset, Warnings& warnings);
  [[nodiscard]] VertexList held_among(size_t gripper, VertexList list) const;
  [[nodiscard]] VertexList nearest_held(size_t gripper, const Subset& subset) const;

  const Scene& scene_;
  const SceneWorld& world_;
  std::vector<uint32_t> done_;
};

}  // namespace muslin::io
