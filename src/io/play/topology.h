#pragma once

#include <cstdint>
#include <memory>
#include <vector>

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

}  // namespace muslin::io
