// The part of Topology that says how bodies, shapes, grippers and the caller's vertices are numbered.
#pragma once

#include "src/compile/numbering.h"
#include "src/scene/scene.h"

namespace muslin {

/// Whether a body is worth leaving out while it is far from everything: see kernels/collision/far_bodies.h.
bool is_large(const Body& body);

struct OwnerArrays {
  OwnerArrays(const Scene& scene, const Numbering& numbering);

  void pack(Packer& packer, Topology& topology) const;

  std::vector<Owner> owners;
  std::vector<std::vector<int>> shape_nodes;  ///< By shape and point.
  int node_count;
  int grip_count;
  std::vector<uint8_t> ignored;
  std::vector<uint32_t> pads;
  std::vector<int> rigid_body_of, shape_start, given_nodes;
  std::vector<Float3> idle_points;
  bool has_large_bodies;
};

}  // namespace muslin
