// Continuous collision detection in double precision, sharing no code with the library.
#pragma once

#include <optional>

#include "tests/solver/support/mesh.h"

namespace muslin::test {

/// Watches cloths and obstacles whose points move along straight lines from one call of `advance` to the
/// next. Things that start apart cannot cross unless a point meets a triangle or an edge meets an edge.
class SweepChecker {
 public:
  struct Touch {
    size_t first, second;  ///< Counted in the order in which they were added.
    double share;          ///< Of the move.
    Vector place;
  };

  void add_cloth(const Mesh& mesh) { add(mesh, 0, true); }
  /// All within `radius` of the mesh. Without triangles, it is a sphere (one point) or a capsule (two).
  void add_obstacle(const Mesh& mesh, double radius = 0) { add(mesh, radius, false); }

  /// Takes the new points of each thing. Obstacles may touch each other.
  std::optional<Touch> advance(const std::vector<Points>& targets);

 private:
  /// A point, an edge or a triangle.
  struct Element {
    Indices nodes;
    size_t owner;
    double radius;
    bool is_cloth;
    Vector low{}, high{};  ///< Of all that it sweeps.
  };

  void add(const Mesh& mesh, double radius, bool is_cloth);
  void bound(Element& element) const;
  [[nodiscard]] std::optional<Touch> find_touch(const Element& lesser, const Element& greater) const;

  Points from_, to_;
  std::vector<Element> elements_;
  size_t owner_count_ = 0;
};

}  // namespace muslin::test
