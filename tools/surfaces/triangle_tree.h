#pragma once

#include <span>
#include <vector>

#include "src/geometry/mesh.h"

namespace muslin::tools {

/// The point of a triangle that is nearest to some other point.
struct Foot {
  Vector3 weights = Vector3::Zero();  ///< Of the triangle's corners.
  Vector3 offset = Vector3::Zero();   ///< From it to the other point.
  uint32_t triangle = 0;

  template <class Value>
  [[nodiscard]] Value blend(const std::array<Value, 3>& at_corners) const {
    return at_corners[0] * weights.x() + at_corners[1] * weights.y() + at_corners[2] * weights.z();
  }
};

Foot foot_on(const std::array<Vector3, 3>& corners, const Vector3& point);

/// Finds a mesh's triangles by place. The mesh must outlive it.
class TriangleTree {
 public:
  explicit TriangleTree(const Mesh& mesh);

  /// Appends the triangles whose boxes come within `reach` of `box`.
  void find_near(const Bounds& box, double reach, std::vector<uint32_t>& found) const;

  /// The search starts from the triangle `guess`, and is quicker the nearer that is. It stops at any triangle
  /// within `near_enough`.
  [[nodiscard]] Foot nearest(const Vector3& point, uint32_t guess = 0, double near_enough = 0) const;

 private:
  /// The first child follows its parent. A leaf is one triangle.
  struct Node {
    Bounds box;
    uint32_t end = 0;  ///< The first node that is not beneath this one.
    uint32_t triangle = 0;
  };

  void add_nodes(std::span<Node> leaves);
  void search(uint32_t node, const Vector3& point, double enough_squared, Foot& best) const;

  const Mesh* mesh_;
  std::vector<Node> nodes_;
};

}  // namespace muslin::tools
