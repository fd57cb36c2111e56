#include "src/compile/expanses.h"

#include <algorithm>

#include "src/geometry/disjoint_sets.h"

namespace muslin {

std::vector<Expanse<float>> expanses_of(const RestShape& rest, int& piece_count) {
  const size_t count = rest.points.size();
  DisjointSets pieces(count);
  for (const auto& [a, b] : rest.edges) pieces.join(a, b);
  std::vector<bool> is_stitched(count);
  for (const auto& [a, b] : rest.stitches) {
    pieces.join(a, b);
    is_stitched[a] = is_stitched[b] = true;
  }

  std::vector<double> own_area(count), area(count), perimeter(count);
  // A side counts for the perimeter unless a hinge or a seam takes it back.
  const auto add_side = [&](int a, int b, double length) {
    if (!is_stitched[a] || !is_stitched[b]) perimeter[pieces.find(a)] += length;
  };
  for (const RestTriangle& triangle : rest.triangles) {
    area[pieces.find(triangle.vertices[0])] += triangle.area;
    for (int k = 0; k < 3; ++k) {
      own_area[triangle.vertices[k]] += triangle.area / 3;
      add_side(triangle.vertices[k], triangle.vertices[(k + 1) % 3],
               (triangle.flat[k] - triangle.flat[(k + 1) % 3]).norm());
    }
  }
  for (const RestHinge& hinge : rest.hinges)
    add_side(hinge.vertices[0], hinge.vertices[1], -2 * hinge.length);

  std::vector<Expanse<float>> expanses;
  expanses.reserve(count);
  std::vector<int> numbers(count, -1);
  for (uint32_t vertex = 0; vertex < count; ++vertex) {
    const auto piece = pieces.find(vertex);
    if (numbers[piece] < 0) numbers[piece] = own_area[vertex] > 0 ? piece_count++ : 0;
    const double side = std::sqrt(area[piece]);
    const double breadth = perimeter[piece] > 4 * side ? 4 * area[piece] / perimeter[piece] : side;
    expanses.push_back({static_cast<float>(own_area[vertex]), static_cast<float>(breadth),
                        static_cast<float>(side), static_cast<float>(numbers[piece])});
  }
  return expanses;
}

}  // namespace muslin
