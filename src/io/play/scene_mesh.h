#pragma once

#include "src/io/play/frame.h"
#include "src/io/play/scene_world.h"

namespace muslin::io {

/// The cloths of a world as one mesh, in which a vertex keeps its number whichever cloth tears later. Scene
/// and world must outlive it.
class SceneMesh {
 public:
  SceneMesh(const Scene& scene, const SceneWorld& world);

  /// Gives a frame its positions, held vertices and topology.
  void fill(Frame& frame);

  /// The cloth of each vertex that tearing had added by the last frame, in order.
  [[nodiscard]] const std::vector<uint32_t>& torn_cloths() const { return torn_cloths_; }

  /// Restores torn_cloths(), after the world has been restored. Returns whether the world has those vertices.
  [[nodiscard]] bool restore(const std::vector<uint32_t>& torn_cloths);

 private:
  void start_whole();
  void number_new_vertex(uint32_t cloth);
  void follow_tears();

  const Scene& scene_;
  const SceneWorld& world_;
  std::vector<std::vector<uint32_t>> numbers_;  ///< For each vertex of each cloth, its number in a frame.
  std::vector<uint32_t> versions_;              ///< Of each cloth, in `topology_`.
  std::vector<uint32_t> torn_cloths_;
  uint32_t vertex_count_ = 0;
  std::shared_ptr<const Topology> topology_;
};

}  // namespace muslin::io
