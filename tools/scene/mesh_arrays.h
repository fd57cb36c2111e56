#pragma once

#include <muslin/muslin.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/common/mesh.h"

namespace muslin::tools {

/// A mesh as the library takes it.
struct MeshArrays {
  std::vector<float> positions;
  std::vector<uint32_t> triangles;
  std::vector<float> pattern;  ///< May be empty.
  std::string place;

  [[nodiscard]] uint32_t vertex_count() const { return static_cast<uint32_t>(positions.size() / 3); }
  [[nodiscard]] uint32_t triangle_count() const { return static_cast<uint32_t>(triangles.size() / 3); }

  /// A definition with the defaults that points into these arrays.
  [[nodiscard]] muslin_cloth_def cloth_def() const;
};

/// With a `pattern_unit` [m], the texture coordinates become the pattern.
MeshArrays to_arrays(const Mesh& mesh, std::optional<double> pattern_unit, std::string place);

Mesh from_arrays(std::span<const float> positions, std::span<const uint32_t> triangles,
                 std::span<const float> pattern = {});

/// The mean of one or more vertices, from xyz of each.
Vec3 mean_position(std::span<const float> positions, std::span<const uint32_t> vertices);

}  // namespace muslin::tools
