// The meshes that tests simulate, and sums over their vertices.
#pragma once

#include <functional>
#include <vector>

#include "tests/solver/support/vector.h"

namespace muslin::test {

using Points = std::vector<Vector>;
using Indices = std::vector<uint32_t>;

struct Mesh {
  Points points;
  Indices triangles;
  std::vector<float> pattern;  ///< uv at each triangle corner.

  /// These leave the pattern as it is.
  [[nodiscard]] Mesh mapped(const std::function<Vector(Vector)>& map) const;
  [[nodiscard]] Mesh moved(Vector by) const;
  [[nodiscard]] Mesh turned(Vector axis, double angle) const;

  [[nodiscard]] Mesh inside_out() const;
  /// Two pieces in one mesh. The other's vertices come last.
  [[nodiscard]] Mesh joined(const Mesh& other) const;

  /// The same shape, cut from the fabric at another angle.
  [[nodiscard]] Mesh with_grain(double angle) const;

  [[nodiscard]] Indices where(const std::function<bool(Vector)>& chosen) const;
  [[nodiscard]] Indices all() const;

  /// A third of the pattern area of each vertex's triangles.
  [[nodiscard]] std::vector<double> vertex_areas() const;
  [[nodiscard]] double area() const;
  /// Weighted by mass: of positions, this is the centre of mass.
  [[nodiscard]] Vector mean(const Points& values) const;
};

/// A level rectangle around the origin, weft along X. Its vertices lie in staggered rows of constant Y,
/// `cell` apart, so that a test knows where a row is.
Mesh sheet(double width, double length, double cell);

/// The same, upright in the XZ plane, with its top edge on the X axis.
Mesh hanging_sheet(double width, double length, double cell);
Indices top_edge(const Mesh& hanging);

/// The surface that a profile of (radius, 0, height) sweeps about Z. Points on the axis are single vertices.
Mesh lathe(const Points& profile, uint32_t sides);
/// A sphere about the origin, from its lowest point up to `angle` from there: pi / 2 is a bowl.
Mesh globe(double radius, uint32_t rings, uint32_t sides, double angle = kPi);
/// A closed box around the origin.
Mesh brick(Vector size);

/// The library's default T-shirt.
Mesh tshirt();

Vector mean_over(const Indices& vertices, const Points& values);
double greatest_distance(const Points& first, const Points& second);
double greatest_norm(const Points& values);

}  // namespace muslin::test
