#pragma once

#include <muslin/muslin.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "src/geometry/mesh.h"
#include "src/support/units.h"

namespace muslin {

/// A mesh as the library takes it.
struct MeshArrays {
  std::vector<float> positions;
  std::vector<uint32_t> triangles;
  std::vector<float> pattern{};  ///< May be empty.
  std::string place{};
  /// For each vertex, the one that triangles use in its place. Empty if nothing was welded.
  std::vector<uint32_t> welded_to{};

  [[nodiscard]] uint32_t welded_vertex(uint32_t vertex) const {
    return welded_to.empty() ? vertex : welded_to[vertex];
  }

  /// Gives each welded vertex the `width` values of the vertex that it was welded to.
  template <class Value>
  void fill_welded(std::vector<Value>& values, size_t width) const {
    for (size_t vertex = 0; vertex < welded_to.size(); ++vertex) {
      for (size_t k = 0; k < width; ++k) values[width * vertex + k] = values[width * welded_to[vertex] + k];
    }
  }

  [[nodiscard]] uint32_t vertex_count() const { return static_cast<uint32_t>(positions.size() / 3); }
  [[nodiscard]] uint32_t triangle_count() const { return static_cast<uint32_t>(triangles.size() / 3); }

  /// A definition with the defaults that points into these arrays.
  [[nodiscard]] muslin_cloth_def cloth_def() const;
};

/// A mesh from a file in metres with Z up. Its texture coordinates stay as they are.
Mesh to_scene_axes(Mesh mesh, const MeshFrame& frame);

/// With a `pattern_unit` [m], the texture coordinates become the pattern.
MeshArrays to_arrays(const Mesh& mesh, std::optional<double> pattern_unit, std::string place);

/// The mean of one or more vertices, from xyz of each.
Vector3 mean_position(std::span<const float> positions, std::span<const uint32_t> vertices);

/// A cloth at rest, with its pattern as the flat coordinates.
Mesh mesh_of(const muslin_cloth_def& def);

}  // namespace muslin
