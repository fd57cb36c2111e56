#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "src/geometry/algebra.h"

namespace muslin::io {

/// How the vertices of all cloths are joined. The cloths' own vertices come first, cloth by cloth, and then
/// those that tearing has added to any of them, oldest first. Triangles keep their number and their order.
struct Topology {
  std::vector<uint32_t> triangles;  ///< Three vertices each.
  std::vector<uint32_t> parents;    ///< For each vertex, the cloth's own that it was torn from, or itself.
};

/// Before anything has torn. Each of `cloths` has a `mesh`.
template <class Cloths>
std::shared_ptr<const Topology> whole_topology(const Cloths& cloths) {
  auto all = std::make_shared<Topology>();
  for (const auto& cloth : cloths) {
    const auto first = static_cast<uint32_t>(all->parents.size());
    for (const uint32_t vertex : cloth.mesh.triangles) all->triangles.push_back(first + vertex);
    for (uint32_t vertex = 0; vertex < cloth.mesh.vertex_count(); ++vertex)
      all->parents.push_back(first + vertex);
  }
  return all;
}

/// A wrench is a force [N], and then a torque about the body's origin [N m].
inline constexpr size_t kWrenchSize = 6;

/// The state of a scene at one time, with cloths and bodies in the scene's order.
struct Frame {
  double time = 0;               ///< [s]
  std::vector<float> positions;  ///< xyz of each vertex [m]: the cloths' own, then any that tearing added.
  std::vector<Pose> poses;
  std::vector<double> wrenches;        ///< Means since the frame before.
  std::vector<double> shape_wrenches;  ///< Likewise, for the shapes of one body after another.
  std::vector<int32_t> held;  ///< For each vertex, the index of its gripper or -1. Empty without grippers.
  /// With `positions`, the whole mesh.
  std::shared_ptr<const Topology> topology{};
  /// For each of the cloths' own vertices, with those torn from it, the sizes of its contacts' forces added
  /// up [N].
  std::vector<float> contact_forces{};
};

class SceneWorld;

/// All of a frame but its time and wrenches. `torn_cloths` has the cloth of each vertex that tearing had
/// added by the frame before, in order, and gains those that are new.
Frame capture_frame(const SceneWorld& world, std::vector<uint32_t>& torn_cloths);

}  // namespace muslin::io
