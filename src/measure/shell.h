// A cloth as a closed surface: its seams welded, its triangles wound alike and its openings capped.
#pragma once

#include <cstdint>
#include <vector>

#include "src/tangles/surface.h"

namespace muslin::measure {

using Points = std::vector<Vector3>;

struct Rim {
  std::vector<uint32_t> vertices;  ///< In order, and anticlockwise as seen from outside its cap.

  [[nodiscard]] double perimeter(const Points& points) const;
  [[nodiscard]] Vector3 center(const Points& points) const;

  /// The range along `forward` of the places where the rim passes the plane through its centre.
  [[nodiscard]] double gap(const Points& points, const Vector3& normal, const Vector3& forward) const;

  /// The fan from its centre, as a cloth of its own.
  [[nodiscard]] TangleScene cap(const Points& points) const;
};

class Shell {
 public:
  /// Where the cloth is now tells its inside from its outside, and gives the order of the rims.
  explicit Shell(const TangleScene& cloth);

  /// From the longest to the shortest.
  [[nodiscard]] const std::vector<Rim>& rims() const { return rims_; }

  /// The winding number around each of `places`.
  [[nodiscard]] std::vector<int> winding(const Points& points, const Points& places) const;

 private:
  std::vector<std::array<int, 3>> faces_;
  std::vector<Rim> rims_;
};

}  // namespace muslin::measure
