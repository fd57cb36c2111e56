// Lays a scene out in a backend's memory, as the buffers of a Job.
#pragma once

#include <map>

#include "src/device_memory.h"
#include "src/holders.h"
#include "src/model/features.h"
#include "src/schedule.h"

namespace muslin {

class Layout {
 public:
  /// The cloths start from Cloth::motion.
  Layout(Backend& backend, const Scene& scene, const Schedule& schedule);

  /// Brings pins, grasps and the points of shapes up to date. The scene must have the same parts.
  void write_anchors(const Scene& scene);
  /// Makes room for this many pairs, keeping the first `in_use`.
  void reserve_pairs(int capacity, int in_use);

  DeviceMemory memory;
  Numbering numbering;
  Vector3 origin;  ///< Of the kernels' coordinates: near the cloth, where floats are fine.
  std::vector<Owner> owners;
  std::vector<int> owner_of;  ///< For each vertex.
  struct PlacedShape {
    int first_node;
    Vector3 shift;  ///< Added to its points.
  };
  std::map<muslin_shape_id, PlacedShape> shapes;
  Job job{};
  std::optional<Holders> holders;  ///< Always there once the layout is made.

 private:
  struct Carried {
    Anchor anchor;
    Float4 travel, place;
  };
  [[nodiscard]] std::vector<Carried> carried_nodes(const Scene& scene) const;

  void write_elements(const Scene& scene, const Schedule& schedule);
  void write_system(const Scene& scene, const Schedule& schedule, const Rows<FanRow>& fans);
  void write_nodes(const Scene& scene);
  void write_search(const Features& features);

  Backend& backend_;
  DeviceMemory pair_memory_;  ///< Replaced when the list of pairs grows.

  Float4* anchor_travel_ = nullptr;
};

}  // namespace muslin
